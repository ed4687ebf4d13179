"""The Celery executor for real: Redis, PostgreSQL and two workers, one of which is killed."""

import gc
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import dagster as dg
import pytest
from support.mirror import small_settings
from support.toy_runs import BUILD_COMMAND, assert_same_predictions, eventually, free_port, is_listening, query, running

from nameatlas.cli.main import main
from nameatlas.pipelines.build import build
from nameatlas.pipelines.instance import open_instance

pytestmark = pytest.mark.services
WORKER = [sys.executable, "-m", "nameatlas", "worker"]


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    with running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], cwd=tmp_path):
        eventually(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"
        gc.collect()  # a Celery result that is collected once Redis is gone keeps trying to reconnect


@pytest.fixture
def postgres_url():
    user, port = ("nobody" if os.geteuid() == 0 else None), str(free_port())  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder}
        initdb = [postgres_program("initdb"), "-D", "data", "-U", "dagster", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(initdb, check=True, **options)
        server = [postgres_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        with running(server, **options) as process:
            ready = [postgres_program("pg_isready"), "-h", "127.0.0.1", "-p", port, "-U", "dagster", "-d", "postgres"]
            eventually(lambda: subprocess.run(ready).returncode == 0)
            yield f"postgresql://dagster:hunter2@127.0.0.1:{port}/postgres"
            process.send_signal(signal.SIGINT)
            process.wait()


def test_two_workers_survive_the_loss_of_one_and_agree_with_one_process(
    unbuilt, first_toy_release, redis_url, postgres_url, monkeypatch
):
    for name, value in {"EXECUTOR": "celery", "BROKER_URL": redis_url, "INSTANCE_URL": postgres_url}.items():
        monkeypatch.setenv(f"NAMEATLAS_{name}", value)
    monkeypatch.setenv("NAMEATLAS_REDELIVER_SECONDS", "20")
    monkeypatch.setenv("TOY_SHARD_SECONDS", "4")
    with (
        running(WORKER) as first,
        running(WORKER) as second,
        running(BUILD_COMMAND, stderr=subprocess.PIPE, text=True) as builder,
    ):
        scoring, output = {}, []
        for line in builder.stderr:
            output.append(line)
            if found := re.search(r"(scored_shard_\d): scoring in process group (\d+)", line):
                scoring.setdefault(found[1], []).append(int(found[2]))
                if int(found[2]) == first.pid:
                    os.killpg(first.pid, signal.SIGKILL)
        assert builder.wait() == 0, "".join(output)
    assert [first.pid, second.pid] in scoring.values()
    for table in ("evidence", "predictions", "vectors", "study", "model_metrics", "quality_results"):
        assert query(unbuilt, f"FROM {table}") == query(first_toy_release, f"FROM {table}")
    with open_instance(replace(unbuilt, instance_url=postgres_url)) as instance:
        assert type(instance.run_storage).__name__ != "SqliteRunStorage"
        assert [run.is_success for run in instance.get_runs()] == [True] * 3
    assert not [path for path in unbuilt.home.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]


def test_the_real_graph_gives_the_same_predictions_on_workers(
    small_release, tmp_path, redis_url, postgres_url, monkeypatch
):
    scale_out = {"executor": "celery", "broker_url": redis_url, "instance_url": postgres_url, "redeliver_seconds": 30}
    settings = small_settings(tmp_path, **scale_out)
    variables = {f"NAMEATLAS_{name.upper()}": str(value) for name, value in scale_out.items()}
    monkeypatch.setattr(os, "environ", os.environ.copy())  # the build leaves its URLs there
    killed = []

    def kill_the_first_to_score(event):
        if event.kind == "started" and event.step.startswith("predictions_shard") and not killed:
            killed.append(worker_of(settings, event.step))
            os.killpg(killed[0], signal.SIGKILL)

    with running(WORKER, variables) as first, running(WORKER, variables) as second:
        build(settings, ["predictions"], kill_the_first_to_score).raise_on_failure()
    assert killed in ([first.pid], [second.pid])
    assert_same_predictions(settings, small_release)


def worker_of(settings, step):
    with open_instance(settings) as instance:
        entries = instance.all_logs(instance.get_runs()[0].run_id, dg.DagsterEventType.ENGINE_EVENT)
    handovers = [entry.dagster_event.engine_event_data.metadata for entry in entries if entry.step_key == step]
    name = next(each["Celery worker"].value for each in handovers if "Celery worker" in each)
    return int(re.match(r"nameatlas-(\d+)@", name)[1])


def test_a_broker_that_is_down_is_named_without_its_password(monkeypatch, capsys):
    monkeypatch.setenv("NAMEATLAS_BROKER_URL", f"redis://:hunter2@127.0.0.1:{free_port()}/0")
    assert main(["worker"]) == 1
    message = capsys.readouterr().err
    assert "the broker in broker_url can't be reached" in message
    assert "hunter2" not in message

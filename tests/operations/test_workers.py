"""The Celery executor for real: Redis, PostgreSQL and two workers, one of which is killed."""

import gc
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace

import dagster as dg
import pytest
from support.dagster_ui import ALL_ASSETS, REAL, dagster_ui
from support.feature_world import write_inputs, write_model
from support.mirror import small_environment, small_settings
from support.postgres import postgres_server
from support.toy_runs import BUILD_COMMAND, assert_same_predictions, eventually, free_port, is_listening, query, running

from nameatlas.assets.keys import step_name
from nameatlas.cli.main import main
from nameatlas.pipelines.build import build
from nameatlas.pipelines.instance import open_instance
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.features import EMBEDDING_SHARDS

pytestmark = pytest.mark.services
WORKER = [sys.executable, "-m", "nameatlas", "worker"]


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    with running(["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""], cwd=tmp_path):
        eventually(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"
        gc.collect()  # a Celery result that is collected once Redis is gone keeps trying to reconnect


@pytest.fixture
def postgres_url():
    with postgres_server() as url:
        yield url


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


def test_a_run_from_the_ui_gives_the_embedding_shards_to_workers(tmp_path, redis_url, postgres_url, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())  # opening the instance leaves its URL there
    scale_out = {"executor": "celery", "broker_url": redis_url, "instance_url": postgres_url}
    changes = scale_out | {"embedding_model": write_model(tmp_path / "model")}
    settings, variables = small_settings(tmp_path, **changes), small_environment(tmp_path, **changes)
    write_inputs(settings)
    with (
        running(WORKER, variables) as first,
        running(WORKER, variables) as second,
        dagster_ui(REAL, variables, tmp_path) as ui,
    ):
        run = ui.launch(ALL_ASSETS, ["name_prevalence", "embedding_model", "name_embeddings", "name_features"])
        assert ui.outcome(run) == "SUCCESS"
        # The page draws only the lines of the log that fit on it.
        ui.open(f"runs/{run}?logs=embeddings_shard_0", "Success")
        ui.see(re.compile("Finished execution of step .*name_embeddings_shard_0"))
    assert {worker_of(settings, shard.name) for shard in EMBEDDING_SHARDS} <= {first.pid, second.pid}
    assert Store(settings.home).record("name_features").row_count == settings.feature_names


def worker_of(settings, step):
    with open_instance(settings) as instance:
        entries = instance.all_logs(instance.get_runs()[0].run_id, dg.DagsterEventType.ENGINE_EVENT)
    events = [entry.dagster_event for entry in entries if step_name(entry.step_key or "", settings) == step]
    handovers = [event.engine_event_data.metadata for event in events]
    name = next(each["Celery worker"].value for each in handovers if "Celery worker" in each)
    return int(re.match(r"nameatlas-(\d+)@", name)[1])


def test_a_broker_that_is_down_is_named_without_its_password(monkeypatch, capsys):
    monkeypatch.setenv("NAMEATLAS_BROKER_URL", f"redis://:hunter2@127.0.0.1:{free_port()}/0")
    assert main(["worker"]) == 1
    message = capsys.readouterr().err
    assert "the broker in broker_url can't be reached" in message
    assert "hunter2" not in message

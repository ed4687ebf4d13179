"""Builds in processes of their own, which are killed, starved of disk, and made to race."""

import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import polars as pl
import pytest
from support.toy_graph import write_source
from support.toy_runs import BUILD_COMMAND, eventually, live_release, query, running

from nameatlas.warehouse.releases.archive import Archive

pytestmark = pytest.mark.services

IS_WHOLE = """
SELECT (SELECT count(*) FROM predictions) = (SELECT count(*) + count(DISTINCT name_key) FROM evidence)
   AND (SELECT bool_and(success) FROM quality_results) AND (SELECT count(*) FROM release_manifest) = 1
"""
RUN_WITHOUT_THE_BUILD_LOCK = """
from support.toy_definitions import defs
defs.resolve_job_def("build_all").execute_in_process()
"""


def build(*parts, **options):
    return subprocess.run([*BUILD_COMMAND, *parts], capture_output=True, text=True, **options)


def assert_builds(settings, north_names):
    result = build()
    assert result.returncode == 0, result.stderr
    assert query(settings, "SELECT count(*) FROM evidence WHERE source_id = 'north'") == [(north_names,)]
    assert len(pl.read_parquet(settings.home / "predictions", glob=False)) == 2 * north_names + 100
    assert not list(settings.home.glob("releases/.draft-*"))


@contextmanager
def reader(settings):
    """Queries from the moment that there is a release. Any error of its own fails the test."""
    done = threading.Event()

    def read():
        eventually(lambda: done.is_set() or settings.release.exists())
        queries = 0
        while not done.wait(0.05):
            assert query(settings, IS_WHOLE) == [(True,)]
            queries += 1
        return queries

    with ThreadPoolExecutor(1) as pool:
        queries = pool.submit(read)
        try:
            yield
        finally:
            done.set()
    assert queries.result() > 0


def kill_a_build(settings, chance, seconds, aim_at_release):
    """Whether the kill came before the build's end. Writing a release is brief, so half of the kills wait for it."""
    old_drafts = set(settings.home.glob("releases/.draft-*"))
    with running([*BUILD_COMMAND, "predictions"], stderr=subprocess.DEVNULL) as process:
        while (
            aim_at_release and process.poll() is None and not set(settings.home.glob("releases/.draft-*")) - old_drafts
        ):
            time.sleep(0.005)
        with suppress(subprocess.TimeoutExpired):
            process.wait(chance.uniform(0, seconds * (0.05 if aim_at_release else 1)))
        assert process.returncode in (None, 0), "a build after a kill failed"
        return process.returncode is None


def test_thirty_kills_break_no_release_and_no_reader(unbuilt, tmp_path):
    started = time.monotonic()
    build("predictions", env=os.environ | {"NAMEATLAS_HOME": str(tmp_path / "rehearsal")}, check=True)
    seconds, chance, archive = time.monotonic() - started, random.Random(0), Archive(unbuilt.home)
    kills, names = 0, 100
    with reader(unbuilt):
        while kills < 30:
            write_source(unbuilt, "north", names=(names := names + 1))
            killed = kill_a_build(unbuilt, chance, seconds, aim_at_release=kills % 2)
            kills += killed
            assert all(archive.is_intact(archive.require(release)) for release in archive.ids())
            if killed and kills % 10 == 0:
                assert_builds(unbuilt, names)
    assert not (unbuilt.home / "set-aside").exists()


@pytest.mark.parametrize("largest_file", [1_000, 600_000], ids=["from the start", "at the release"])
def test_a_disk_that_takes_no_more_fails_in_words_and_loses_nothing(toy, largest_file):
    write_source(toy, "north", names=101)
    result = build(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file)))
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "File too large" in result.stderr or "disk I/O error" in result.stderr
    assert (live_release(toy), query(toy, IS_WHOLE)) == (1, [(True,)])
    assert_builds(toy, 101)


@pytest.mark.parametrize(
    ("command", "releases"),
    [(BUILD_COMMAND, 3), ([sys.executable, "-c", RUN_WITHOUT_THE_BUILD_LOCK], 1)],
    ids=["commands", "dagster runs"],
)
def test_two_builds_at_once_publish_each_part_once(unbuilt, command, releases):
    with reader(unbuilt), running(command) as first, running(command) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert len(Archive(unbuilt.home).ids()) == releases
    assert_builds(unbuilt, 100)


def test_ctrl_c_ends_the_whole_build_quietly(toy):
    write_source(toy, "north", names=101)
    with running(BUILD_COMMAND, {"TOY_SHARD_SECONDS": "60"}, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "scoring in" in line)
        process.send_signal(signal.SIGINT)
        rest = [line for line in process.stderr if "scoring in" not in line]
        assert (process.wait(), rest) == (130, [])
    assert live_release(toy) == 1

"""Builds in processes of their own, which are interrupted, starved of disk, and made to race."""

import resource
import signal
import subprocess
import sys

import polars as pl
import pytest
from support.toy_graph import write_source
from support.toy_runs import BUILD_COMMAND, live_release, query, reader, running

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
    with reader(unbuilt, IS_WHOLE), running(command) as first, running(command) as second:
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

"""Ways to build the toy graph, to run processes, and to look at what came of a build."""

import os
import socket
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from signal import SIGKILL

import duckdb
from polars.testing import assert_frame_equal
from support.toy_graph import toy_graph

from nameatlas.assets.release import publish, summary_steps
from nameatlas.warehouse.connection import connect

BUILD_COMMAND = [sys.executable, "-m", "support.toy_graph"]


def run_steps(settings, *parts, **changes):
    """A build without Dagster's bookkeeping. Returns the release's manifest, and the warnings."""
    settings, warnings = replace(settings, **changes), []
    graph = toy_graph(settings)
    for part in (chosen := graph.chosen(parts)):
        for step in graph.with_upstream(part):
            step.run(settings)
    settings = replace(settings, parts=tuple(chosen))
    for step in summary_steps(graph):
        step.run(settings)
    manifest, _ = publish(graph, settings, uuid.uuid4().hex, warnings.append)
    return manifest, warnings


def environment(settings):
    return {
        "NAMEATLAS_HOME": str(settings.home),
        "NAMEATLAS_MIRROR": str(settings.mirror),
        "PYTHONPATH": str(Path(__file__).parents[1]),
    }


def query(settings, sql):
    with connect(settings.release) as connection:
        return connection.sql(sql).fetchall()


def assert_same_predictions(one, other):
    with connect(one.release) as first, connect(other.release) as second:
        tables = [connection.sql("FROM predictions").pl() for connection in (first, second)]
    assert_frame_equal(*tables, rel_tol=0, abs_tol=1e-6)


def live_release(settings):
    """Opened as a bare client would."""
    with duckdb.connect(settings.release, read_only=True) as connection:
        return connection.sql("SELECT release_id FROM release_manifest").fetchall()[0][0]


@contextmanager
def running(command, variables=None, **options):
    """A process in a group of its own, all of which is killed on the way out."""
    with subprocess.Popen(command, env=os.environ | (variables or {}), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, SIGKILL)


def eventually(probe, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return found


@contextmanager
def reader(settings, condition):
    """Asks whether the SQL condition holds, from the moment that there is a release. Any error fails the test."""
    done = threading.Event()

    def read():
        eventually(lambda: done.is_set() or settings.release.exists())
        queries = 0
        while not done.wait(0.2):
            assert query(settings, condition) == [(True,)]
            queries += 1
        return queries

    with ThreadPoolExecutor(1) as pool:
        queries = pool.submit(read)
        try:
            yield
        finally:
            done.set()
    assert queries.result() > 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0

"""People open the release in their own clients, and not always read-only."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest
from support.toy_graph import write_source
from support.toy_runs import live_release, query, run_steps, running

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive

CLIENT = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read-only")
for statement in sys.stdin:
    print(connection.execute(statement).fetchall(), flush=True)
connection.close()
"""


@contextmanager
def analyst(settings, mode):
    """Yields the client's process, and a function that runs a statement in it. The client is killed at the end."""
    command = [sys.executable, "-c", CLIENT, settings.release, mode]
    with running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(statement):
            print(statement, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        assert ask("SELECT release_id FROM release_manifest") == "[(1,)]"
        yield process, ask


def set_aside_rows(settings):
    [folder] = (settings.home / "set-aside").iterdir()
    with duckdb.connect(folder / "nameatlas.duckdb") as connection:
        return connection.sql("FROM mine").fetchall()


def test_a_reader_keeps_its_release_while_the_next_goes_live(toy):
    with analyst(toy, "read-only") as (_, ask):
        write_source(toy, "north", names=101)
        run_steps(toy)
        assert ask("SELECT count(*) FROM predictions") == "[(300,)]"
        assert query(toy, "SELECT count(*) FROM predictions") == [(302,)]
    assert not (toy.home / "set-aside").exists()


def test_a_writer_delays_the_release_and_keeps_its_tables(toy):
    with analyst(toy, "read-write") as (process, ask):
        ask("CREATE TABLE mine AS SELECT 1")
        assert run_steps(toy)[0].id == 1
        write_source(toy, "north", names=101)
        with pytest.raises(NameAtlasError, match="open for writing"):
            run_steps(toy)
        ask("INSERT INTO mine VALUES (2)")
        process.communicate()
    _, warnings = run_steps(toy)
    assert live_release(toy) == 2
    assert "set-aside" in warnings[0]
    assert set_aside_rows(toy) == [(1,), (2,)]


@pytest.mark.parametrize("names", [100, 101], ids=["same release", "next release"])
def test_a_wal_left_behind_is_kept_and_breaks_nothing(toy, names):
    with analyst(toy, "read-write") as (_, ask):
        ask("CREATE TABLE mine AS SELECT 1")
    assert toy.release.with_suffix(".duckdb.wal").exists()
    write_source(toy, "north", names=names)
    manifest, _ = run_steps(toy)
    assert live_release(toy) == manifest.id
    assert query(toy, "FROM duckdb_tables() WHERE table_name = 'mine'") == []
    assert set_aside_rows(toy) == [(1,)]


def test_a_deleted_or_overwritten_file_comes_back(toy):
    toy.release.unlink()
    (toy.home / "predictions").unlink()
    run_steps(toy)
    assert live_release(toy) == 1
    assert (toy.home / "predictions").is_dir()
    toy.release.write_text("notes saved under the wrong name")
    run_steps(toy)
    assert live_release(toy) == 1
    assert [path.read_text() for path in toy.home.glob("set-aside/*/*")] == ["notes saved under the wrong name"]


def test_a_damaged_archive_is_replaced_by_a_new_release(toy):
    archived = Archive(toy.home).database(1)
    archived.chmod(0o644)
    archived.write_bytes(b"damaged")
    manifest, warnings = run_steps(toy, "features")
    assert (manifest.id, live_release(toy)) == (2, 2)
    assert "release 1 is damaged" in warnings[0]
    assert query(toy, "SELECT count(*) FROM predictions") == [(300,)]


def test_a_home_copied_without_its_links_or_times_still_builds(first_toy_release, unbuilt):
    shutil.copytree(first_toy_release.home, unbuilt.home, copy_function=shutil.copyfile)
    write_source(unbuilt, "north", names=101)
    run_steps(unbuilt)
    assert live_release(unbuilt) == 2
    assert not list(unbuilt.home.glob("set-aside/*/*.duckdb"))
    assert (unbuilt.home / "predictions").resolve() == Archive(unbuilt.home).folder(2).resolve() / "predictions"

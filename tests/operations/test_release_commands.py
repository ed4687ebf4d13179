import csv
import io
import shutil

import polars as pl
import pytest
from support.toy_graph import toy_graph, write_source
from support.toy_runs import live_release, run_steps

from nameatlas.cli.main import main
from nameatlas.warehouse.releases.archive import Archive


@pytest.fixture
def two_releases(toy, capsys):
    write_source(toy, "north", flipped=2, names=101)
    run_steps(toy)
    capsys.readouterr()
    return toy


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def exported_rows(settings):
    return len(pl.read_parquet(settings.home / "predictions", glob=False))


def test_releases_lists_them_with_what_changed(two_releases, capsys):
    assert main(["releases"]) == 0
    listed = [(row["id"], row["status"], row["changed_sources"]) for row in rows(capsys.readouterr().out)]
    assert listed == [("1", "", ""), ("2", "current", "north")]


def test_diff_names_the_source_behind_each_changed_label(two_releases, capsys):
    assert main(["diff"]) == 0
    out, err = capsys.readouterr()
    columns = ("name_key", "country_code", "label_before", "label_after", "changed_by")
    assert [tuple(row[column] for column in columns) for row in rows(out)] == [
        ("n00000", "NO", "male", "female", "north"),
        ("n00000", "", "male", "neither", "north"),
        ("n00001", "NO", "female", "male", "north"),
        ("n00001", "", "female", "neither", "north"),
    ]
    assert "From release 1 to 2: 4 labels changed, 1 names added, 0 removed" in err
    assert main(["diff", "2", "2"]) == 0
    assert rows(capsys.readouterr().out) == []


def test_a_rollback_holds_until_it_is_lifted(two_releases):
    assert main(["rollback"]) == 0
    assert (live_release(two_releases), exported_rows(two_releases)) == (1, 300)
    _, warnings = run_steps(two_releases)
    assert live_release(two_releases) == 1
    assert "rollback --lift" in warnings[0]
    assert main(["rollback", "--lift"]) == 0
    manifest, _ = run_steps(two_releases)
    assert (live_release(two_releases), exported_rows(two_releases), manifest.previous) == (3, 302, 1)
    assert main(["rollback"]) == 0
    assert live_release(two_releases) == 1


def test_a_rollback_refuses_a_damaged_or_unknown_release(two_releases, capsys):
    Archive(two_releases.home).database(1).unlink()
    assert main(["rollback"]) == main(["rollback", "9"]) == 1
    messages = capsys.readouterr().err
    assert "release 1 is damaged" in messages
    assert "there is no release 9. The releases kept are: 1, 2" in messages
    assert live_release(two_releases) == 2


def test_status_shows_the_release_and_what_failed_since(toy, capsys):
    write_source(toy, "north", share=-1.0)
    toy_graph(toy).steps["raw_north"].run(toy)
    assert main(["status"]) == 0
    out = capsys.readouterr().out
    assert "Release 1" in out
    assert "predictions (300)" in out
    assert "raw_north failed a check" in out


@pytest.mark.parametrize(("command", "code"), [("status", 0), ("releases", 0), ("diff", 1), ("rollback", 1)])
def test_before_any_build_each_command_says_what_to_do(unbuilt, capsys, command, code):
    assert main([command]) == code
    assert "nameatlas build predictions" in "".join(capsys.readouterr())
    assert not unbuilt.home.exists()


def test_a_home_with_only_a_copied_release_shows_it(small_release, unbuilt, capsys):
    unbuilt.home.mkdir()
    shutil.copy(small_release.release, unbuilt.release)
    assert main(["status"]) == main(["releases"]) == 0
    out, err = capsys.readouterr()
    assert "Release 1, made" in out
    assert "a copy of release 1" in err
    assert main(["sources"]) == 0
    assert {row["source_id"]: row["status"] for row in rows(capsys.readouterr().out)}["fr_births"] == "loaded"

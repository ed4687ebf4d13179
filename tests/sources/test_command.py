"""`nameatlas sources` and `nameatlas sources update`."""

import csv
import shutil
import sys

import pytest
from support.source_rows import raw_rows

from nameatlas.cli.main import main
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.obtain import obtain
from nameatlas.warehouse.sources.status import provenance


@pytest.fixture
def online(monkeypatch):
    monkeypatch.delenv("NAMEATLAS_MIRROR")
    return Settings.load()


def test_the_list_is_csv_in_a_pipe_and_a_table_on_a_terminal(capsys, monkeypatch):
    assert main(["sources"]) == 0
    rows = {row["source_id"]: row for row in csv.DictReader(capsys.readouterr().out.splitlines())}
    assert (rows["us_ssa"]["status"], rows["cn_chinesenames"]["status"]) == ("missing", "excluded")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["sources"]) == 0
    assert any(line.split()[:3] == ["us_ssa", "missing", "US"] for line in capsys.readouterr().out.splitlines())


def test_update_pins_what_the_publisher_now_serves(online, only_source, listing, publisher, capsys):
    source = only_source({"a.csv": listing(50)})
    assert main(["sources", "update", "town"]) == 0
    assert "unchanged" in capsys.readouterr().out
    publisher.files["a.csv"] = listing(60)
    assert main(["sources", "update", "town"]) == 0
    assert "pinned town/a.csv: 60 rows" in capsys.readouterr().out
    publisher.files.clear()
    assert raw_rows(online, "town").height == 60
    assert provenance(obtain(source, online))["matches_pin"]


def test_update_replaces_a_lone_file_with_one_of_another_name(online, only_source, listing, publisher):
    only_source({"2020.csv": listing(50)})
    publisher.files["2021.csv"] = listing(60)
    assert main(["sources", "update", "town", publisher.url("2021.csv")]) == 0
    assert raw_rows(online, "town").height == 60


def test_update_adds_a_year_from_a_local_file(online, only_source, listing, tmp_path, capsys):
    only_source({"2019.csv": listing(5), "2020.csv": listing(5)}, part=r"(?P<year>\d{4})\.csv")
    for name in ("2021.csv", "new.csv"):
        (tmp_path / name).write_bytes(listing(7))
    assert main(["sources", "update", "town", str(tmp_path / "new.csv")]) == 1
    assert "such as 2020.csv" in capsys.readouterr().err
    assert main(["sources", "update", "town", str(tmp_path / "2021.csv")]) == 0
    (tmp_path / "2021.csv").unlink()
    assert raw_rows(online, "town").height == 17


@pytest.mark.parametrize("kept_in", ["pins", "downloads"], ids=["today", "by version 0.1"])
def test_a_pinned_file_outlives_the_downloads(online, only_source, listing, tmp_path, kept_in):
    only_source({"a.csv": listing(5)})
    (tmp_path / "new.csv").write_bytes(listing(7))
    assert main(["sources", "update", "town", str(tmp_path / "new.csv")]) == 0
    [edition] = (online.home / "pins/town").iterdir()
    edition.rename(online.home / kept_in / "town" / edition.name)
    assert raw_rows(online, "town").height == 7
    shutil.rmtree(online.home / "downloads")
    assert raw_rows(online, "town").height == 7


def test_update_pins_nothing_when_the_new_file_is_bad(online, only_source, listing, tmp_path, capsys):
    only_source({"a.csv": listing(50)})
    (tmp_path / "new.csv").write_bytes(listing(60).replace(b"sex", b"kind"))
    assert main(["sources", "update", "town", str(tmp_path / "new.csv")]) == 1
    assert f"source town: {tmp_path / 'new.csv'}: it has no column 'sex'" in capsys.readouterr().err
    assert raw_rows(online, "town").height == 50


def test_a_smaller_file_in_the_mirror_is_taken_only_when_vouched_for(
    settings, only_source, listing, put, monkeypatch, capsys
):
    monkeypatch.setenv("NAMEATLAS_MIRROR", str(settings.mirror))
    only_source({"a.csv": listing(50)})
    put("town", "a.csv", listing(10))
    assert main(["sources", "update", "town"]) == 1
    assert "--smaller" in capsys.readouterr().err
    assert main(["sources", "update", "town", "--smaller"]) == 0
    assert raw_rows(Settings.load(), "town").height == 10


@pytest.mark.parametrize(("source_id", "message"), [("us_sa", "did you mean us_ssa"), ("names_dataset", "has no pin")])
def test_update_says_why_it_cannot(capsys, source_id, message):
    assert main(["sources", "update", source_id]) == 1
    assert message in capsys.readouterr().err

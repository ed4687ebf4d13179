import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pyarrow.parquet as pq
import pytest
from support.mirror import MALE_NAME, SOURCES

from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.manifest import Manifest


@pytest.fixture
def manifest(small_release):
    return Archive(small_release.home).require_current()


def with_other_rows(manifest, table):
    part = manifest.parts["predictions"]
    changed = replace(part.records[table], files={f"{table}.parquet": "another hash"})
    return replace(manifest, parts={"predictions": replace(part, records=part.records | {table: changed})})


def test_the_id_follows_the_answers_and_macros_and_nothing_else(manifest):
    studies = replace(manifest.parts["predictions"], tables=[], records={})
    elsewhere = replace(
        with_other_rows(manifest, "sources"), id=7, created_at="2030", build="another", code_version="another report"
    )
    assert replace(elsewhere, parts=elsewhere.parts | {"studies": studies}).content_id == manifest.content_id
    others = [with_other_rows(manifest, "predictions"), with_other_rows(manifest, "_na_weights")]
    assert len({each.content_id for each in (manifest, *others, replace(manifest, macros_version="another"))}) == 4


def test_a_manifest_of_the_first_format_has_an_id_that_todays_macros_dont_change(manifest):
    stored = json.loads(json.dumps(asdict(manifest))) | {"format": 1}
    del stored["macros_version"]
    assert Manifest.from_dict(stored).content_id == replace(manifest, macros_version=manifest.code_version).content_id


def test_sql_and_the_commands_show_one_id(run, manifest):
    assert run("sql", "SELECT content_id FROM release_manifest").column("content_id") == [manifest.content_id]
    assert run("releases").column("content_id")[-1] == manifest.content_id
    assert manifest.content_id in run("status").out


def test_cite_needs_only_the_file_and_credits_only_what_it_holds(run, released, manifest, monkeypatch):
    Path("copy").mkdir()
    shutil.copyfile(released, "copy/nameatlas.duckdb")
    monkeypatch.setenv("NAMEATLAS_HOME", str(Path("copy").resolve()))
    text = run("cite").out
    assert f"@misc{{nameatlas_{manifest.content_id}," in text
    assert text.count("{") == text.count("}")
    assert [f"({source})" in text for source in (*SOURCES, "us_ssa")] == [*[True] * len(SOURCES), False]


def test_scored_files_carry_the_id_beside_their_own_metadata(run, manifest):
    pd.DataFrame({"name": [MALE_NAME]}, index=pd.Index([5], name="id")).to_parquet("people.parquet")
    for output in ("scored.parquet", "scored.xlsx"):
        assert run("predict", "people.parquet", "-o", output).status == 0
    assert pq.read_metadata("scored.parquet").metadata[b"nameatlas_content_id"].decode() == manifest.content_id
    assert pd.read_parquet("scored.parquet").index.name == "id"
    with ZipFile("scored.xlsx") as workbook:
        properties = workbook.read("docProps/custom.xml").decode()
    assert f'"nameatlas_content_id"><vt:lpwstr>{manifest.content_id}<' in properties

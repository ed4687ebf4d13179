import json
from pathlib import Path

import duckdb
import polars as pl
import pytest
from support.mirror import FEMALE_NAME, MALE_NAME

import nameatlas
from nameatlas.scoring import splitting
from nameatlas.warehouse.sql import sql_text

LISTS = {
    "Doe, Jo (5720001); Poe Roe, Al Ed (5720002)": ["Doe, Jo", "Poe Roe, Al Ed"],
    "Doe JA, van Poe ME, Roe K; Lake Study Group.": ["Doe JA", "van Poe ME", "Roe K", "Lake Study Group."],
    "Doe J., Poe M.": ["Doe J.", "Poe M."],
    "Doe, J. A., van Poe, M.-E., & Roe, K.": ["Doe, J. A.", "van Poe, M.-E.", "Roe, K."],
    "Doe, Jo and Al Poe and {Lake and Pond Trust} and others": ["Doe, Jo", "Al Poe", "{Lake and Pond Trust}"],
    "J. Doe, A. Poe": ["J. Doe", "A. Poe"],
    "Jo Doe1,2\nAl Poe": ["Jo Doe1", "Al Poe"],
    "Doe, Jo and Poe,\n  Al": ["Doe, Jo", "Poe, Al"],
    "Jo Doe|Al Poe": ["Jo Doe", "Al Poe"],
    "Jo Doe, Al Poe, Jr., and Ed Roe et al.": ["Jo Doe", "Al Poe Jr", "Ed Roe"],
    "JO DOE, ALAN POE, ED ROWE": ["JO DOE", "ALAN POE", "ED ROWE"],
    "Doe, Jo, van Poe, Al, Roe, Ed Al": ["Doe, Jo", "van Poe, Al", "Roe, Ed Al"],
    "Doe III, Jo; Poe, Jr, Al": ["Doe III, Jo", "Poe Jr, Al"],
    "Jo Doe (Lakes, Ponds and Seas) & Ren&eacute;e Poe [2]": ["Jo Doe", "Ren&eacute;e Poe"],
    "Jo Doe; Office of Lakes and Ponds": ["Jo Doe", "Office of Lakes and Ponds"],
    "王伟, 李娜、张敏": ["王伟", "李娜", "张敏"],
    f"{MALE_NAME} Doe, {FEMALE_NAME} Poe": [f"{MALE_NAME} Doe", f"{FEMALE_NAME} Poe"],
    f"Doe Poe, {FEMALE_NAME} {MALE_NAME}": [f"Doe Poe, {FEMALE_NAME} {MALE_NAME}"],
    "Doe, Jo": ["Doe, Jo"],
    "[No author name available]": [None],
    None: [None],
}


@pytest.fixture(scope="module")
def people(small_release):
    return nameatlas.predict(pl.DataFrame({"name": list(LISTS)}), split=True, release=small_release.release)


@pytest.mark.parametrize(("cell", "expected"), LISTS.items())
def test_a_list_gives_its_people_in_order(people, cell, expected):
    found = people.filter(pl.col("name").eq_missing(cell)).select(splitting.PERSON_COLUMNS).rows()
    assert found == [(each, each and at, len(expected) if each else 0) for at, each in enumerate(expected, 1)]


def test_sql_splits_alike(released, people):
    people.select("name").unique(maintain_order=True).write_parquet("papers.parquet")
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH {sql_text(released)} AS x (READ_ONLY)")
        connection.execute("CREATE TEMP VIEW nameatlas_input AS FROM 'papers.parquet'")
        assert connection.sql("FROM x.split_people").fetchall() == people[:, :4].rows()


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "xlsx"])
def test_each_person_keeps_the_papers_own_cells(run, monkeypatch, suffix):
    monkeypatch.setattr(splitting, "_BATCH_BYTES", 30)
    papers = [{"id": 1, "authors": f"Doe, {MALE_NAME}; Poe, {FEMALE_NAME}"}, {"id": 2, "authors": f"{MALE_NAME} Doe"}]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, papers)))
    run("predict", "in.jsonl", "-o", f"papers.{suffix}")
    run("predict", f"papers.{suffix}", "--split", "-o", f"people.{suffix}")
    result = run("share", f"people.{suffix}", "--by", "id", "--by", "person_position")
    assert [row[:2] for row in result.grid[1:]] == [["1", "1"], ["1", "2"], ["2", "1"]]
    assert [float(share) > 0.5 for share in result.column("female_share")] == [False, True, False]

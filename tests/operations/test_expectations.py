import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.steps import deciding_rows
from nameatlas.warehouse.steps.expectations import validate

TABLE = Table(
    "scores",
    "A table with one of each kind of rule.",
    (
        Column("name", pl.String, "A name."),
        Column("country", pl.String, "A code.", nullable=True, pattern="^[A-Z]{2}$"),
        Column("basis", pl.String, "A word.", values=("world", "model")),
        Column("score", pl.Float32, "A share.", nullable=True, between=(0, 1)),
        Column("weight", pl.Float64, "Any number.", nullable=True),
        Column("count", pl.Int64, "People.", nullable=True, between=(0, None)),
        Column("vector", pl.Array, "An embedding."),
    ),
    key=("name", "country"),
    min_rows=2,
)
SCHEMA = TABLE.schema | {"vector": pl.Array(pl.Float32, 2)}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(deciding_rows, "BATCH_ROWS", 7)


def row(number, **changes):
    good = {"name": f"n{number}", "country": None, "basis": "world", "score": 0.5, "weight": -2.0, "count": None}
    return good | {"vector": [0, 1]} | changes


def failures(rows):
    findings = validate(TABLE, pl.LazyFrame(rows, schema=SCHEMA))
    return {finding.expectation: finding.detail for finding in findings if finding.blocks}


def test_a_good_table_passes():
    assert failures([row(number) for number in range(20)]) == {}


@pytest.mark.parametrize(
    ("change", "expectation"),
    [
        ({"basis": None}, "basis never NULL"),
        ({"vector": None}, "vector never NULL"),
        ({"country": "usa"}, "country like ^[A-Z]{2}$"),
        ({"basis": "guess"}, "basis one of world, model"),
        ({"score": 1.01}, "score at least 0 and at most 1"),
        ({"score": float("nan")}, "score at least 0 and at most 1"),
        ({"weight": float("-inf")}, "weight finite"),
        ({"count": -1}, "count at least 0"),
    ],
)
def test_every_offender_is_counted_and_some_are_shown(change, expectation):
    found = failures([row(number, **(change if number in (9, 10, 11, 19) else {})) for number in range(20)])
    assert list(found) == [expectation]
    assert found[expectation].startswith('offending rows: 4, such as {"name": "n9"')


def test_a_key_repeated_far_apart_is_found_even_with_a_null_in_it():
    found = failures([row(number % 19) for number in range(20)])
    assert found["unique name, country"].startswith('offending rows: 2, such as {"name": "n0"')


def test_an_empty_table_fails_its_floor():
    assert failures([]) == {"a row count of at least 2": "found 0"}


def test_a_wrong_type_is_named():
    [finding] = validate(TABLE, pl.LazyFrame([row(1)], schema=SCHEMA | {"score": pl.String}))
    assert finding.blocks
    assert "'score': String" in finding.detail


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.none() | st.floats(width=32) | st.floats(0, 1, width=32), min_size=1, max_size=20))
def test_the_deciding_rows_are_in_range_only_when_all_rows_are(scores):
    rows = pl.LazyFrame([row(number, score=score) for number, score in enumerate(scores)], schema=SCHEMA)
    kept = deciding_rows.deciding_rows(TABLE, rows).rows["score"].drop_nulls()
    assert all(0 <= score <= 1 for score in kept) == all(0 <= score <= 1 for score in scores if score is not None)

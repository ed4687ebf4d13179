"""The command line, Python and plain SQL give the same answers."""

import io
import json
import os
import re
import subprocess
import sys
from itertools import product

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_NAME, SPLIT_NAME, UNISEX_NAME

import nameatlas
from nameatlas.warehouse.names.headings import heading_patterns
from nameatlas.warehouse.sql import sql_text

NAMES = [SPLIT_NAME, DRIFTING_NAME, UNISEX_NAME, f"Dr. {MALE_NAME} Doe", f"DOE, {FEMALE_NAME}", "Zorbéline", "Mrs Doe"]
NAMES += ["J. K.", "O'Neil'); --", "Мария", "王秀英", "12", None]
PEOPLE = pl.DataFrame(
    [(*row, number % 3 or None) for number, row in enumerate(product(NAMES, ["it", "USA", "Oz", None], [1930, None]))],
    {"name": pl.String, "country": pl.String, "birth_year": pl.Int64, "cohort": pl.Int64},
    orient="row",
)
_CLIENT = """
import duckdb, json, sys
connection = duckdb.connect()
connection.execute(sys.argv[1])
print(json.dumps([duckdb.__version__, *(connection.execute(query).fetchall() for query in sys.argv[2:])]))
"""


@pytest.fixture
def expected(released):
    PEOPLE.write_parquet("people.parquet")
    return {"scored": nameatlas.predict(PEOPLE), "female_shares": nameatlas.share(PEOPLE, by="cohort")}


def attaching(release, alias):
    return (
        f'ATTACH {sql_text(release)} AS "{alias}" (READ_ONLY);'
        "CREATE TEMP VIEW nameatlas_input AS FROM 'people.parquet'"
    )


def assert_agree(found, expected):
    assert_frame_equal(found, expected, check_dtypes=False, abs_tol=1e-6, rel_tol=0)


@pytest.mark.parametrize(("command", "view"), [(["predict"], "scored"), (["share", "--by", "cohort"], "female_shares")])
def test_the_command_line_agrees(run, expected, command, view):
    printed = run(*command, "people.parquet").out
    assert_agree(pl.read_csv(io.StringIO(printed), schema=expected[view].schema), expected[view])


@pytest.mark.parametrize("alias", ["x", "my atlas", "predictions"])
def test_sql_agrees_under_any_alias(released, expected, alias):
    with duckdb.connect() as connection:
        connection.execute(attaching(released, alias))
        for view, frame in expected.items():
            assert_agree(connection.sql(f'FROM "{alias}".{view}').pl(), frame)


def test_sql_needs_no_column_but_the_names(released):
    people = pl.DataFrame({"given": [MALE_NAME, FEMALE_NAME, FEMALE_NAME]})
    with nameatlas.connect() as connection:
        connection.register("nameatlas_input", people)
        assert_agree(connection.sql("FROM female_shares").pl().drop("cohort"), nameatlas.share(people))


def test_the_scalar_and_lookup_agree(run, expected):
    with nameatlas.connect() as connection:
        query = "SELECT *, maleness(name, country, birth_year := birth_year) AS one FROM 'people.parquet'"
        found = PEOPLE.join(connection.sql(query).pl(), on=PEOPLE.columns, nulls_equal=True, maintain_order="left")
    assert found["one"].to_list() == pytest.approx(expected["scored"]["maleness"].to_list(), abs=1e-6)
    row = expected["scored"].filter(name=DRIFTING_NAME, country="USA", birth_year=1930)
    printed = run("lookup", DRIFTING_NAME, "--country", "USA", "--birth-year", 1930).column("maleness")
    assert float(printed[0]) == pytest.approx(row["maleness"].item(), abs=1e-6)


def test_no_name_of_the_users_own_changes_an_answer(released, expected):
    """Every word in the stored SQL, but for the reserved prefix, becomes a user's table and a user's column."""
    with duckdb.connect() as connection:
        connection.execute(attaching(released, "x"))
        stored = connection.sql("SELECT macro_definition FROM duckdb_functions() WHERE database_name = 'x'").fetchall()
        tables = connection.sql("SELECT table_name FROM information_schema.tables WHERE table_catalog = 'x'").fetchall()
        words = {
            word for (text,) in stored + tables for word in re.findall(r"\b[a-z][a-z_]+\b", re.sub("'.*?'", "", text))
        }
        for word in words:
            connection.execute(f'CREATE TEMP TABLE "{word}" AS SELECT 0.5 AS maleness')
        usual = filter(re.compile("|".join(heading_patterns().values())).fullmatch, words)
        extra = ", ".join(f'7 AS "{word}"' for word in sorted(words - {*PEOPLE.columns, *usual}))
        connection.execute(f"CREATE OR REPLACE TEMP VIEW nameatlas_input AS SELECT *, {extra} FROM 'people.parquet'")
        assert_agree(connection.sql("FROM x.female_shares").pl(), expected["female_shares"])
        appended = connection.sql("FROM x.scored").pl()[:, -7:]
        assert appended.rows() == expected["scored"][:, -7:].rows()


@pytest.mark.services
def test_a_duckdb_1_5_client_agrees(released, expected):
    """NAMEATLAS_TEST_OLD_DUCKDB is a folder made by: pip install --target FOLDER 'duckdb==1.5.*'"""
    queries = ["FROM x.scored", "FROM x.female_shares", f"USE x; SELECT maleness('{SPLIT_NAME}', 'it')"]
    environment = os.environ | {"PYTHONPATH": os.environ["NAMEATLAS_TEST_OLD_DUCKDB"]}
    command = [sys.executable, "-c", _CLIENT, attaching(released, "x"), *queries]
    version, *tables, scalar = json.loads(subprocess.check_output(command, env=environment))
    assert version.startswith("1.5.")
    for rows, frame in zip(tables, expected.values(), strict=True):
        assert_agree(pl.DataFrame(rows, frame.schema, orient="row"), frame)
    assert scalar[0][0] == pytest.approx(expected["scored"]["maleness"][1], abs=1e-6)

"""Scoring and explaining one name, or a few, through a release's own SQL."""

import re
from typing import Any

import duckdb

from nameatlas.scoring.repair import repaired_text
from nameatlas.warehouse.connection import release_cursor
from nameatlas.warehouse.names.patterns import DAMAGED
from nameatlas.warehouse.sql import cell_literal


def lookup(
    connection: duckdb.DuckDBPyConnection, name: str, country: str | None = None, birth_year: int | str | None = None
) -> dict[str, Any]:
    """The columns that `predict` would append to this one row."""
    cells = _literals(name, country, birth_year)
    [row] = scored_rows(connection, f"FROM (VALUES ({cells})) AS _na_one(name, country, birth_year)")
    return {column: value for column, value in row.items() if column not in ("name", "country", "birth_year")}


def explanation(
    connection: duckdb.DuckDBPyConnection, name: str, country: str | None = None, birth_year: int | str | None = None
) -> list[dict[str, Any]]:
    """Rows of `step`, `detail` and `maleness`. The last is the answer."""
    with release_cursor(connection) as own:
        return _fetched(own.execute(f"FROM explanation({_literals(name, country, birth_year)})"))


def scored_rows(connection: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    """The query's rows in order, each with its score."""
    with release_cursor(connection) as own:
        return _fetched(own.execute(f"CREATE TEMP TABLE nameatlas_input AS {query}").execute("FROM scored"))


def _fetched(found: duckdb.DuckDBPyConnection) -> list[dict[str, Any]]:
    columns = [column[0] for column in found.description]
    return [dict(zip(columns, row, strict=True)) for row in found.fetchall()]


def _literals(name: str, country: str | None, birth_year: int | str | None) -> str:
    return f"{name_literal(name)}, {cell_literal(country)}, {cell_literal(birth_year)}"


def name_literal(name: str | None) -> str:
    return cell_literal(repaired_text(name) if name and re.search(DAMAGED, name) else name)

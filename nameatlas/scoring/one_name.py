"""Scoring one name, or a few, through a release's own `scored`."""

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
    cells = (name_literal(name), *(cell_literal(cell) for cell in (country, birth_year)))
    [row] = scored_rows(connection, f"FROM (VALUES ({', '.join(cells)})) AS _na_one(name, country, birth_year)")
    return {column: value for column, value in row.items() if column not in ("name", "country", "birth_year")}


def scored_rows(connection: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    """The query's rows in order, each with its score."""
    with release_cursor(connection) as own:
        found = own.execute(f"CREATE TEMP TABLE nameatlas_input AS {query}").execute("FROM scored")
        columns = [column[0] for column in found.description]
        return [dict(zip(columns, row, strict=True)) for row in found.fetchall()]


def name_literal(name: str | None) -> str:
    return cell_literal(repaired_text(name) if name and re.search(DAMAGED, name) else name)

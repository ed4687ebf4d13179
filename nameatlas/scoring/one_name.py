"""Scoring one name with a release's own macros."""

from typing import Any

import duckdb

from nameatlas.warehouse.sql import sql_text


def lookup(
    connection: duckdb.DuckDBPyConnection, name: str, country: str | None = None, birth_year: int | str | None = None
) -> dict[str, Any]:
    """The columns that `predict` would append to this one row."""
    # Literals, because binding a parameter makes DuckDB import pandas and NumPy, which takes longer than the look-up.
    cells = (sql_text("" if cell is None else str(cell).replace("\0", " ")) for cell in (name, country, birth_year))
    found = connection.execute(
        f"WITH _na_one(name, country, birth_year) AS (VALUES ({', '.join(cells)})) "
        "SELECT * EXCLUDE (_na_row) FROM _na_score('_na_one')"
    )
    return dict(zip((column[0] for column in found.description), found.fetchall()[0], strict=True))

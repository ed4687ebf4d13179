"""From raw rows to evidence."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import polars as pl

from nameatlas.warehouse.names.corrections import PLACEHOLDERS
from nameatlas.warehouse.names.countries import country_aliases
from nameatlas.warehouse.sql import parquet_scan, read_sql, sql_text
from nameatlas.warehouse.tables.raw import raw_table

USABLE_EVIDENCE = "FROM usable_evidence"
DROPPED_FILE = "dropped.parquet"
_DROPPED_BY_REASON = """
    SELECT source_id, reason, count(*) AS row_count, left(min(name_key) FILTER (is_published), 60) AS example
    FROM judged_rows WHERE reason IS NOT NULL GROUP BY ALL ORDER BY ALL"""


def stacked(connection: duckdb.DuckDBPyConnection, raw_files: Mapping[str, Path]) -> str:
    """A query for the rows of all these raw tables, which may be none, each with its `source_id`."""
    connection.register("no_rows", pl.DataFrame(schema={"source_id": pl.String} | raw_table("").schema))
    parts = (f"SELECT {sql_text(source)}, * FROM {parquet_scan(file)}" for source, file in raw_files.items())
    return " UNION ALL ".join(["FROM no_rows", *parts])


def judge_rows(
    connection: duckdb.DuckDBPyConnection, raw_rows: str, folder: Path, drawn_on: Sequence[tuple[str, str, str]] = ()
) -> None:
    """Gives every raw row a key and a country code. Those that can't be used are counted in a file in `folder`.

    `drawn_on` has a compilation, an origin of its rows or "" for none, and a list that such rows may come from.
    """
    connection.execute(f"CREATE TEMP VIEW raw_rows AS {raw_rows}")
    schema = dict.fromkeys(("compilation", "named_origin", "upstream"), pl.String)
    connection.register("drawn_on", pl.DataFrame(drawn_on, schema, orient="row"))
    connection.register("country_aliases", country_aliases())
    connection.register("placeholders", pl.DataFrame({"name_key": PLACEHOLDERS}))
    connection.execute(read_sql(__file__, "rows.sql"))
    connection.sql(_DROPPED_BY_REASON).write_parquet(str(folder / DROPPED_FILE))

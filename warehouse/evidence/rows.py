"""From raw rows to evidence."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import polars as pl

from nameatlas.warehouse.names.corrections import PLACEHOLDERS
from nameatlas.warehouse.names.countries import country_aliases
from nameatlas.warehouse.sql import parquet_scan, read_sql, sql_text

USABLE_EVIDENCE = "FROM usable_evidence"
DROPPED_BY_REASON = """
    SELECT source_id, reason, count(*) AS row_count, left(min(name_key), 60) AS example
    FROM judged_rows WHERE reason IS NOT NULL GROUP BY ALL ORDER BY ALL"""


def judge_rows(
    connection: duckdb.DuckDBPyConnection, raw_files: Mapping[str, Path], compiled_from: Mapping[str, Sequence[str]]
) -> None:
    """Gives every raw row a key, a country code and, if it can't be used, the reason."""
    parts = (
        f"SELECT {sql_text(source)} AS source_id, * FROM {parquet_scan(file)}" for source, file in raw_files.items()
    )
    connection.execute(f"CREATE TEMP VIEW raw_rows AS {' UNION ALL '.join(parts)}")
    copied = [(compilation, upstream) for compilation, lists in compiled_from.items() for upstream in lists]
    connection.register("compiled_from", pl.DataFrame(copied, {"compilation": str, "upstream": str}, orient="row"))
    connection.register("country_aliases", country_aliases())
    connection.register("placeholders", pl.DataFrame({"name_key": PLACEHOLDERS}))
    connection.execute(read_sql(__file__, "rows.sql"))

"""From raw rows to evidence, and from evidence to folds."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import polars as pl
from anyascii import anyascii

from nameatlas.warehouse.connection import sql_text
from nameatlas.warehouse.engine import parquet_scan, read_sql
from nameatlas.warehouse.names.corrections import HELD_OUT_NAMES, PLACEHOLDERS
from nameatlas.warehouse.names.countries import country_aliases
from nameatlas.warehouse.tables.columns import FOLDS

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
    connection.execute(read_sql("evidence.sql"))


def names_with_folds(connection: duckdb.DuckDBPyConnection, keys: str) -> str:
    """A query that gives each `name_key` of the query `keys` its folded key and fold.

    The fold is hashed from the romanised form, so Анна and Anna never fall on two sides of a split.
    """
    connection.execute(
        f"CREATE TEMP TABLE folded AS SELECT DISTINCT name_key, folded_key(name_key) AS folded_key FROM ({keys})"
    )
    foreign = connection.sql(
        "SELECT DISTINCT folded_key FROM folded WHERE strlen(folded_key) > length(folded_key)"
    ).pl()
    latin = pl.Series("latin", [anyascii(key).lower() for key in foreign["folded_key"]], pl.String)
    connection.register("romanised_keys", foreign.with_columns(latin.str.replace_all("[^a-z]", "")))
    return f"""
        SELECT name_key, folded_key, _na_hash(coalesce(latin, folded_key)) % {FOLDS} AS fold,
            regexp_matches(_na_without_accents(name_key), '(^|\\PL)({"|".join(HELD_OUT_NAMES)})($|\\PL)')
                OR coalesce(latin, folded_key) IN {HELD_OUT_NAMES} AS held_out
        FROM folded LEFT JOIN romanised_keys USING (folded_key)"""

"""Each name's fold. It is hashed from the romanised form, so Анна and Anna never fall on two sides of a split."""

import duckdb
import polars as pl
from anyascii import anyascii

from nameatlas.warehouse.names.corrections import HELD_OUT_NAMES
from nameatlas.warehouse.tables.columns import FOLDS


def romanised(text: pl.Expr) -> pl.Expr:
    """Letter by letter, and a to z only. Names that agree on this count as one name."""
    latin = text.map_elements(anyascii, pl.String)
    return latin.str.to_lowercase().str.replace_all("[^a-z]", "")


def names_with_folds(connection: duckdb.DuckDBPyConnection, keys: str) -> str:
    """A query that gives each `name_key` of the query `keys` its folded key and fold."""
    connection.execute(
        f"CREATE TEMP TABLE folded AS SELECT DISTINCT name_key, folded_key(name_key) AS folded_key FROM ({keys})"
    )
    foreign = connection.sql(
        "SELECT DISTINCT folded_key FROM folded WHERE strlen(folded_key) > length(folded_key)"
    ).pl()
    connection.register("romanised_keys", foreign.with_columns(latin=romanised(pl.col("folded_key"))))
    return f"""
        SELECT name_key, folded_key, _na_hash(coalesce(latin, folded_key)) % {FOLDS} AS fold,
            regexp_matches(_na_without_accents(name_key), '(^|\\PL)({"|".join(HELD_OUT_NAMES)})($|\\PL)')
                OR coalesce(latin, folded_key) IN {HELD_OUT_NAMES} AS held_out
        FROM folded LEFT JOIN romanised_keys USING (folded_key)"""

"""The names that get features, and how each is spread over the sexes and the countries."""

import duckdb
import numpy as np
import polars as pl

from nameatlas.warehouse.names.lexicon.listed_words import listed_words
from nameatlas.warehouse.sql import read_sql, read_values
from nameatlas.warehouse.tables.features import COUNTRIES

_STAGES = ("register_ranks.sql", "web_ranks.sql", "popular_names.sql", "name_shares.sql")


def name_prevalence(connection: duckdb.DuckDBPyConnection, count: int | None) -> pl.DataFrame:
    """The `count` most popular names, or all, in order."""
    values = read_values(__file__, "popular_names.toml") | {"count": count or "ALL"}
    connection.register("listed_words", listed_words())
    for stage in _STAGES:
        connection.execute(read_sql(__file__, stage, values))
    names = connection.sql("FROM described_names ORDER BY popularity_rank").pl()
    return names.with_columns(_country_shares(names.height, connection.sql("FROM country_shares").pl()))


def _country_shares(height: int, cells: pl.DataFrame) -> pl.Series:
    cells = cells.filter(pl.col("country_code").is_in(COUNTRIES))
    columns = cells["country_code"].cast(pl.Enum(COUNTRIES)).to_physical()
    shares = np.zeros((height, len(COUNTRIES)), np.float32)
    shares[cells["popularity_rank"].to_numpy() - 1, columns.to_numpy()] = cells["country_share"].to_numpy()
    return pl.Series("country_shares", shares)

"""The macros that give a name its keys and its n-grams, in a release or in a database of their own."""

from collections.abc import Sequence
from functools import cache

import duckdb
import polars as pl

from nameatlas.warehouse.connection import open_duckdb
from nameatlas.warehouse.names.characters import character_maps
from nameatlas.warehouse.sql import read_sql


def install_normalisation(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(read_sql(__file__, "normalise.sql", character_maps()))
    connection.execute(read_sql(__file__, "ngrams.sql"))


def engine() -> duckdb.DuckDBPyConnection:
    connection = open_duckdb()
    if duckdb.__version__.startswith("1."):  # it pushes Bloom filters into scans of frames, which can't apply them
        connection.execute("SET disabled_optimizers = 'join_filter_pushdown'")
    install_normalisation(connection)
    return connection


_shared_engine = cache(engine)


def name_keys(names: Sequence[str] | pl.Series) -> pl.Series:
    """`name_key` of each, in order."""
    with _shared_engine().cursor() as connection:
        connection.register("names", pl.DataFrame({"name": names}, {"name": pl.String}))
        return connection.sql("SELECT name_key(name) AS name_key FROM names").pl().to_series()

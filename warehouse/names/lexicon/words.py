"""Queries for the tables of words. Each reads the tables of its step under their own names."""

import duckdb
import polars as pl

from nameatlas.warehouse.names.countries import countries, country_ids
from nameatlas.warehouse.names.lexicon.listed_words import listed_words
from nameatlas.warehouse.sql import read_sql, read_values

# The log odds in `cultures.toml` from which many of a country's own forms put the family name first.
_OFTEN_FIRST = -3


def words_query(connection: duckdb.DuckDBPyConnection) -> str:
    family_first, has_family_names = pl.col("family_first"), ~pl.col("father_in_middle")
    has_few_family_names = pl.col("joins_syllables") | pl.col("calls_by_last")
    traits = countries().with_columns(
        swaps_fields=(family_first >= _OFTEN_FIRST) & has_family_names & ~has_few_family_names,
        puts_family_first=(family_first > _OFTEN_FIRST) & has_family_names,
    )
    connection.register("countries", traits)
    return read_sql(__file__, "words.sql", read_values(__file__, "thresholds.toml") | country_ids())


def roles_query(connection: duckdb.DuckDBPyConnection) -> str:
    connection.register("listed_words", listed_words())
    return read_sql(__file__, "roles.sql", read_values(__file__, "thresholds.toml"))

"""Queries for the tables that the scoring macros read."""

import duckdb

from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.names.lexicon import listed_homes, listed_words
from nameatlas.warehouse.sql import read_sql

_FILES = {
    "_na_words": "lookup_words.sql",
    "_na_roles": "lookup_roles.sql",
    "_na_names": "lookup_names.sql",
    "_na_cells": "lookup_cells.sql",
    "_na_years": "lookup_years.sql",
}


def lookup_query(connection: duckdb.DuckDBPyConnection, table: str) -> str:
    connection.register("countries", countries())
    connection.register("listed_words", listed_words())
    connection.register("listed_homes", listed_homes())
    return read_sql(__file__, _FILES[table])

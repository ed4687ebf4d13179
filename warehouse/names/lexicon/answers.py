"""Queries that copy `predictions` into the shape that scoring reads."""

import duckdb
import polars as pl

from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql


def aliases_query() -> str:
    return read_sql(__file__, "aliases.sql")


def world_answers_query() -> str:
    return read_sql(__file__, "world_answers.sql")


def country_answers_query(connection: duckdb.DuckDBPyConnection) -> str:
    _number_country_rows(connection)
    return "FROM numbered WHERE is_local OR name_id NOT IN (FROM in_every_country)"


def grid(connection: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    _number_country_rows(connection)
    in_order = "FROM numbered SEMI JOIN in_every_country USING (name_id) ORDER BY name_id, country_id"
    rows = connection.sql(in_order).select("name_id, points").pl()
    width = countries().height
    return pl.DataFrame([rows["name_id"].gather_every(width), rows["points"].reshape((-1, width))])


def _number_country_rows(connection: duckdb.DuckDBPyConnection) -> None:
    connection.register("countries", countries())
    connection.execute(read_sql(__file__, "country_answers.sql"))


def year_answers_query(connection: duckdb.DuckDBPyConnection) -> str:
    """Reads `balanced_counts` too."""
    connection.register("countries", countries())
    return read_sql(__file__, "year_answers.sql")


def override_answers_query(connection: duckdb.DuckDBPyConnection) -> str:
    connection.register("countries", countries())
    return read_sql(__file__, "override_answers.sql")

"""Splitting lists of authors, in a release."""

import duckdb

from nameatlas.warehouse.sql import read_sql


def install_splitting(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(read_sql(__file__, "lists.sql"))

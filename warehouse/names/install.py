"""Stores the name logic in a release, as macros and views over its private tables."""

import duckdb

from nameatlas.warehouse.names.normalisation import install_normalisation
from nameatlas.warehouse.names.places import install_countries
from nameatlas.warehouse.names.stages.macros import install_stages
from nameatlas.warehouse.sql import read_sql


def install(connection: duckdb.DuckDBPyConnection) -> None:
    install_normalisation(connection)
    install_countries(connection)
    connection.execute(read_sql(__file__, "lists.sql"))
    install_stages(connection)

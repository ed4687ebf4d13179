"""The macro that comes with `name_features`."""

import duckdb

from nameatlas.warehouse.names.normalisation import install_normalisation
from nameatlas.warehouse.sql import read_sql


def install_similar_names(connection: duckdb.DuckDBPyConnection) -> None:
    install_normalisation(connection)
    connection.execute(read_sql(__file__, "similar_names.sql"))

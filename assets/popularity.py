"""The release's view `name_popularity`: births by name, country and year."""

import duckdb

from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue
from nameatlas.warehouse.sql import read_sql


def install_popularity(connection: duckdb.DuckDBPyConnection) -> None:
    built_in = " ".join(source.id for source in catalogue(Settings()))
    connection.execute(read_sql(__file__, "popularity.sql", {"built_in": built_in}))

"""The macro that comes with `name_features`."""

from importlib.resources import files

import duckdb


def install_similar_names(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute((files("nameatlas.warehouse") / "sql" / "similar_names.sql").read_text(encoding="utf-8"))

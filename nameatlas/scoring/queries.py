"""Passing a frame through one of a release's table macros."""

from typing import Any

import duckdb
import polars as pl

from nameatlas.warehouse.connection import release_cursor


class ArrowStream:
    """Hides a frame's type from DuckDB, which would import PyArrow and NumPy to convert it."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        return self._frame.__arrow_c_stream__(requested_schema)


def through(connection: duckdb.DuckDBPyConnection, macro: str, frame: pl.DataFrame) -> pl.DataFrame:
    # Copied into a table, because DuckDB takes a stream for a single row and plans its joins accordingly.
    with release_cursor(connection) as own:
        own.register("_na_stream", ArrowStream(frame))
        own.execute("CREATE TEMP TABLE _na_frame AS FROM _na_stream")
        return pl.DataFrame(own.sql(f"FROM {macro}('_na_frame')"))

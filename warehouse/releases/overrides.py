"""Putting a team's corrections into `predictions` as it is published, so that no step has to be built again."""

from pathlib import Path

import duckdb
import polars as pl

from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.sql import parquet_scan, read_sql


def apply_overrides(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(read_sql(__file__, "overrides.sql"))


def keeps_every_override(rows: Path, release: Path) -> bool:
    with connect(release) as connection:
        return not connection.sql(f"FROM overrides EXCEPT FROM {parquet_scan(rows)}").fetchall()


def as_released(predictions: pl.LazyFrame, release: Path) -> pl.LazyFrame:
    """The step's rows, with those of each name that has an override taken from the release."""
    with connect(release) as connection:
        rows = connection.sql("FROM predictions SEMI JOIN overrides USING (name_key) ORDER BY name_key").pl()
    others = predictions.filter(~pl.col("name_key").is_in(rows["name_key"].unique().implode()))
    return others.merge_sorted(rows.lazy(), "name_key")

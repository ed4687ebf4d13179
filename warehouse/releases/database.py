"""Writing a release's DuckDB file."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from nameatlas.warehouse.connection import open_duckdb
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.sql import parquet_scan, sql_text
from nameatlas.warehouse.steps.store import Record, Store
from nameatlas.warehouse.tables.reports import RELEASE_MANIFEST

STORAGE_VERSION = "v1.5.0"  # the oldest DuckDB that can open a release
# Each thread holds a whole row group, which for the name features is 430 MB.
LIMITS: dict[str, Any] = {"memory_limit": "1.5GB", "threads": 2}


@contextmanager
def writing(path: Path, copy_of: Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    if copy_of:
        shutil.copyfile(copy_of, path)
    scratch = path.with_suffix(".tmp")
    with open_duckdb(**LIMITS, temp_directory=str(scratch)) as connection:
        connection.execute(f"ATTACH {sql_text(path)} AS nameatlas (STORAGE_VERSION '{STORAGE_VERSION}'); USE nameatlas")
        yield connection
        # Closing would checkpoint too, but would hide a full disk.
        connection.execute("CHECKPOINT nameatlas")


def load_table(connection: duckdb.DuckDBPyConnection, store: Store, record: Record) -> None:
    """Rows keep their order, by which DuckDB skips all but one row group in a look-up."""
    store.require_intact(record)
    path = store.parquet(record)
    columns = [_column(name, dtype) for name, dtype in pl.scan_parquet(path, glob=False).collect_schema().items()]
    rows = parquet_scan(path)
    connection.execute(f'CREATE OR REPLACE TABLE "{record.name}" AS SELECT {", ".join(columns)} FROM {rows}')


def _column(name: str, dtype: pl.DataType) -> str:
    # Parquet has no fixed-size arrays.
    if isinstance(dtype, pl.Array) and dtype.inner.is_float():
        return f'"{name}"::FLOAT[{dtype.size}] AS "{name}"'
    if isinstance(dtype, pl.Array) and dtype.inner == pl.Int16:
        return f'"{name}"::SMALLINT[{dtype.size}] AS "{name}"'
    return f'"{name}"'


def load_rows(connection: duckdb.DuckDBPyConnection, name: str, rows: pl.DataFrame) -> None:
    connection.register("loaded_rows", rows)
    connection.execute(f'CREATE OR REPLACE TABLE "{name}" AS FROM loaded_rows')


def copy_table(connection: duckdb.DuckDBPyConnection, database: Path, name: str) -> None:
    connection.execute(f"ATTACH IF NOT EXISTS {sql_text(database)} AS previous (READ_ONLY)")
    connection.execute(f'CREATE OR REPLACE TABLE "{name}" AS FROM previous."{name}"')


def store_manifest(connection: duckdb.DuckDBPyConnection, manifest: Manifest) -> None:
    columns = ", ".join(f"? AS {name}" for name in RELEASE_MANIFEST.schema)
    text = json.dumps(asdict(manifest), default=str)
    row = [manifest.id, manifest.format, manifest.created_at, text, manifest.content_id]
    connection.execute(f"CREATE OR REPLACE TABLE {RELEASE_MANIFEST.name} AS SELECT {columns}", row)


def add_comments(connection: duckdb.DuckDBPyConnection, declared: Mapping[str, Table]) -> None:
    """A table carried forward from an older version may have other columns than today's declaration."""
    query = "SELECT table_name, list(column_name) FROM duckdb_columns() WHERE database_name = 'nameatlas' GROUP BY 1"
    for name, present in connection.execute(query).fetchall():
        if table := declared.get(name):
            connection.execute(f'COMMENT ON TABLE "{name}" IS {sql_text(table.description)}')
            for column in table.columns:
                if column.name in present:
                    connection.execute(f'COMMENT ON COLUMN "{name}"."{column.name}" IS {sql_text(column.meaning)}')

"""The in-memory DuckDB that build steps compute in, with the name logic loaded."""

import glob
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
import polars as pl

from nameatlas.warehouse.connection import OFFLINE, sql_text
from nameatlas.warehouse.names.characters import character_maps
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.work import Work

# Past this, DuckDB spills to disk.
_MEMORY_LIMIT = "2500MB"


def read_sql(file: str, texts: Mapping[str, object] | None = None) -> str:
    """A file of `sql/`, with each `{{name}}` filled in, escaped for use inside a string literal."""
    template = (Path(__file__).parent / "sql" / file).read_text(encoding="utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: sql_text((texts or {})[slot[1]])[1:-1], template)


def parquet_scan(path: Path) -> str:
    """Reads that one file, even if a folder on its path has `[`, `*` or `=` in its name."""
    return f"read_parquet({sql_text(glob.escape(str(path)))}, hive_partitioning = false)"


def install_normalisation(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(read_sql("normalise.sql", character_maps()))


def engine() -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config=OFFLINE)
    connection.execute("SET enable_progress_bar = false")
    install_normalisation(connection)
    return connection


@contextmanager
def step_engine(work: Work, *tables: Table) -> Iterator[duckdb.DuckDBPyConnection]:
    """An engine in which each of the step's `tables` is a view of its own name."""
    with engine() as connection:
        connection.execute(f"SET memory_limit = '{_MEMORY_LIMIT}'; SET temp_directory = {sql_text(work.out / 'spill')}")
        for table in tables:
            if table.name == work.output.name or work.has(table):
                connection.execute(f"CREATE VIEW {table.name} AS FROM {parquet_scan(work.path(table))}")
            else:
                connection.register(table.name, work.scan(table).collect().to_arrow())
        yield connection


def write_table(connection: duckdb.DuckDBPyConnection, query: str, work: Work) -> None:
    """Writes the step's table from a query, in its declared types and sorted by its key."""
    table = work.output
    assert isinstance(table, Table)
    declared = connection.from_arrow(pl.DataFrame(schema=table.schema).to_arrow())
    columns = ", ".join(
        f'"{name}"::{kind} AS "{name}"' for name, kind in zip(declared.columns, declared.types, strict=True)
    )
    order = ", ".join(f'"{name}"' for name in table.key) or "ALL"
    connection.execute(
        f"COPY (SELECT {columns} FROM ({query}\n) ORDER BY {order}) TO {sql_text(work.path(table))} (FORMAT parquet)"
    )

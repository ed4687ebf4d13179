"""The in-memory DuckDB that build steps compute in, with the name logic loaded."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
import polars as pl

from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.sql import parquet_scan, sql_text
from nameatlas.warehouse.steps.work import Work

# Past this, DuckDB spills to disk.
_MEMORY_LIMIT = "2500MB"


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

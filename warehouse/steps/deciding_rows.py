"""Reduces a table to a few of its rows, which meet its declaration if and only if all of its rows do."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from nameatlas.warehouse.schema import Column, Table

BATCH_ROWS = 1_000_000


@dataclass(frozen=True)
class Sample:
    rows: pl.DataFrame
    row_count: int  # of the whole table


def batches(rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    """A declaration says nothing of what a nested value holds, so each shrinks to whether it is there."""
    nested = [name for name, dtype in rows.collect_schema().items() if dtype.is_nested()]
    flat = rows.with_columns(pl.when(pl.col(name).is_not_null()).then(pl.lit("…")).alias(name) for name in nested)
    row_count = rows.select(pl.len()).collect().item()
    for start in range(0, max(row_count, 1), BATCH_ROWS):
        yield flat.slice(start, BATCH_ROWS).collect(engine="streaming")


def deciding_rows(table: Table, rows: pl.LazyFrame) -> Sample:
    """For each column a NULL, a NaN, the extremes and each listed or patterned value; and all rows that share a key."""
    picks = pl.concat([pick for column in table.columns for pick in _picks(column)]).drop_nulls().unique()
    kept, hashes, row_count = [], [], 0
    for batch in batches(rows):
        numbered = batch.with_row_index("_row", row_count)
        kept.append(numbered[batch.select(picks).to_series()] if len(batch) else numbered)
        if table.key:
            hashes.append(batch.select(table.key).hash_rows().to_numpy())
        row_count += len(batch)
    if table.key and len(repeated := _repeated(np.concatenate(hashes))):
        kept += _rows_hashing_to(repeated, table, rows)
    return Sample(pl.concat(kept).unique("_row").sort("_row").drop("_row"), row_count)


def _picks(column: Column) -> Iterator[pl.Expr]:
    values = pl.col(column.name)
    yield values.is_null().arg_max()
    if column.dtype.is_numeric():
        yield from (values.arg_min(), values.arg_max())
    if column.dtype.is_float():
        yield values.is_nan().arg_max()
    if column.values or column.pattern:
        yield values.arg_unique()


def _repeated(hashes: np.ndarray) -> np.ndarray:
    hashes.sort()
    return np.unique(hashes[1:][hashes[1:] == hashes[:-1]])


def _rows_hashing_to(hashes: np.ndarray, table: Table, rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    for number, batch in enumerate(batches(rows)):
        suspect = batch.select(table.key).hash_rows().is_in(pl.Series(hashes).implode())
        yield batch.with_row_index("_row", number * BATCH_ROWS).filter(suspect)

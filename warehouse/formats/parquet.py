"""Parquet, through Arrow, which keeps the types and metadata that Polars would change."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from nameatlas.warehouse.formats.table import Batch, Format, TableStream, unique_labels

BATCH_ROWS, _BATCH_CELLS = 250_000, 2_500_000


def read_parquet(file: BinaryIO) -> TableStream:
    try:
        source = pq.ParquetFile(file)
    except pa.ArrowException as error:
        raise ValueError("it is damaged, cut short or not Parquet") from error
    return TableStream(source.schema_arrow.names, _batches(source), Format.PARQUET)


def _batches(source: pq.ParquetFile) -> Iterator[Batch]:
    schema = source.schema_arrow
    parts = source.iter_batches(min(BATCH_ROWS, _BATCH_CELLS // max(1, len(schema))))
    for part in chain([next(parts, pa.RecordBatch.from_pylist([], schema))], parts):
        original = pa.Table.from_batches([part])
        yield Batch(pl.DataFrame(original.rename_columns(unique_labels(schema.names))), original)


def write_parquet(table: TableStream, file: BinaryIO) -> None:
    parts = (_arrow(batch, table.original_width) for batch in table.batches)
    first = next(parts)
    with pq.ParquetWriter(file, first.schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part)


def _arrow(batch: Batch, width: int) -> pa.Table:
    return batch.rows.to_arrow() if batch.original is None else append_columns(batch.original, batch.rows[:, width:])


def append_columns(table: pa.Table, columns: pl.DataFrame) -> pa.Table:
    for column in columns:
        table = table.append_column(column.name, column.to_arrow())
    return table

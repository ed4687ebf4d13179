"""Parquet, through Arrow, which keeps the types and metadata that Polars would change."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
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
    schema = source.schema_arrow
    return TableStream(schema.names, _batches(source.iter_batches(_batch_rows(schema)), schema), Format.PARQUET)


def read_parquet_parts(paths: Sequence[Path]) -> TableStream:
    """Files, or one folder, as a table with the columns of them all. A folder such as `year=2024` is a column too."""
    from pyarrow import dataset

    source = str(paths[0]) if len(paths) == 1 else list(map(str, paths))
    try:
        first = dataset.dataset(source, format="parquet", partitioning="hive")
        schemas = [first.schema, *(part.physical_schema for part in first.get_fragments())]
    except (pa.ArrowInvalid, IsADirectoryError) as error:
        raise ValueError(f"only Parquet files can be read several at a time ({error})") from error
    if not first.files:
        raise ValueError("it holds no Parquet files")
    try:
        schema = pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowException as error:
        raise ValueError(f"its parts disagree on a column's type ({error})") from error
    parts = dataset.dataset(source, schema, format="parquet", partitioning="hive")
    batches = _batches(parts.to_batches(batch_size=_batch_rows(schema), use_threads=False), schema)
    return TableStream(schema.names, batches, Format.PARQUET, files=list(map(Path, parts.files)))


def _batch_rows(schema: pa.Schema) -> int:
    return min(BATCH_ROWS, _BATCH_CELLS // max(1, len(schema)))


def _batches(parts: Iterator[pa.RecordBatch], schema: pa.Schema) -> Iterator[Batch]:
    for part in chain([next(parts, pa.RecordBatch.from_pylist([], schema))], parts):
        original = pa.Table.from_batches([part])
        yield Batch(pl.DataFrame(original.rename_columns(unique_labels(schema.names))), original)


def write_parquet(table: TableStream, file: BinaryIO) -> None:
    parts = (_arrow(batch, table.original_width) for batch in table.batches)
    first = next(parts)
    added = {key.encode(): value.encode() for key, value in table.metadata.items()}
    with pq.ParquetWriter(file, first.schema.with_metadata((first.schema.metadata or {}) | added)) as writer:
        for part in chain([first], parts):
            writer.write_table(part)


def _arrow(batch: Batch, width: int) -> pa.Table:
    return batch.rows.to_arrow() if batch.original is None else append_columns(batch.original, batch.rows[:, width:])


def append_columns(table: pa.Table, columns: pl.DataFrame) -> pa.Table:
    for column in columns:
        table = table.append_column(column.name, column.to_arrow())
    return table

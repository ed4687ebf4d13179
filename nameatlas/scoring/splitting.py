"""One row for each person in a cell that lists several."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import duckdb
import polars as pl

from nameatlas.scoring.queries import through
from nameatlas.warehouse.formats.cells import as_text
from nameatlas.warehouse.formats.table import Batch

PERSON_COLUMNS = ("person", "person_position", "person_count")
# Each author's row repeats the paper's, and a paper may have thousands of authors.
_BATCH_BYTES = 30_000_000


def people_in(connection: duckdb.DuckDBPyConnection, cells: pl.Series) -> tuple[pl.Series, pl.DataFrame]:
    """For each person in order: the position of their cell, and `PERSON_COLUMNS`."""
    lists = cells.cast(pl.List(pl.String)).list.join("; ") if cells.dtype == pl.List(pl.String) else as_text(cells)
    found = through(connection, "_na_split", lists.to_frame("name").with_row_index("_na_row"))
    found = found.sort("_na_row", "person_position")
    return found["_na_row"], found.select(PERSON_COLUMNS)


def split_batches(
    connection: duckdb.DuckDBPyConnection, batches: Iterable[Batch], column: str, labels: Sequence[str]
) -> Iterator[Batch]:
    """With `PERSON_COLUMNS` appended under these labels."""
    for batch in batches:
        positions, people = people_in(connection, batch.rows[column])
        people.columns = list(labels)
        row_bytes = batch.rows.select(pl.sum_horizontal(pl.col(pl.String).str.len_bytes(), pl.repeat(1, pl.len())))
        part_numbers = row_bytes.to_series().cast(pl.Int64).gather(positions).cum_sum() // _BATCH_BYTES
        start = 0
        for length in part_numbers.unique_counts().to_list() or [0]:
            part = batch.taken(positions.slice(start, length))
            yield replace(part, rows=part.rows.hstack(people.slice(start, length)))
            start += length

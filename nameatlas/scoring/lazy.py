"""`predict` as a step of a Polars query. Nothing is read until that runs, and then batch by batch."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import polars as pl
from polars.io.plugins import register_io_source

from nameatlas.scoring.batches import SCORE_TYPES, added_labels, scored_batches
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.errors import naming_the_table
from nameatlas.scoring.finding import find_columns
from nameatlas.scoring.sample import Sample, spread_rows
from nameatlas.warehouse.formats.headings import find_heading
from nameatlas.warehouse.formats.table import Batch

_BATCH_ROWS = 100_000


def lazily_scored(people: pl.LazyFrame, asked: PeopleColumns, release: Path) -> pl.LazyFrame:
    schema = people.collect_schema()
    with naming_the_table():
        for heading in asked.chosen.values():
            find_heading(schema.names(), heading)
    labels = added_labels(list(SCORE_TYPES), schema.names())

    def source(
        wanted: list[str] | None, condition: pl.Expr | None, most_rows: int | None, batch_size: int | None
    ) -> Iterator[pl.DataFrame]:
        """What Polars asks for is cut out after scoring, since each name is read in the light of its whole column."""
        position = 0
        for rows in _scored(people, asked, labels, release):
            if most_rows is not None:
                rows, position = rows.head(max(most_rows - position, 0)), position + len(rows)
            rows = rows if condition is None else rows.filter(condition)
            yield rows if wanted is None else rows.select(pl.selectors.by_name(wanted))

    return register_io_source(source, schema={**schema, **dict(zip(labels, SCORE_TYPES.values(), strict=True))})


def _scored(people: pl.LazyFrame, asked: PeopleColumns, labels: list[str], release: Path) -> Iterator[pl.DataFrame]:
    batches = people.collect_batches(chunk_size=_BATCH_ROWS)
    first = next(batches, None)
    if first is None:
        return
    with scoring_connection(release) as connection:
        with naming_the_table():
            rows = first[spread_rows(len(first))]
            columns = find_columns(Sample(connection, rows.columns, rows.get_column), asked)
        for batch, found in scored_batches(connection, map(Batch, chain([first], batches)), columns):
            yield batch.rows.hstack(found.select(**dict(zip(labels, SCORE_TYPES, strict=True))))

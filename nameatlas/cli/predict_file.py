"""Scoring a file batch by batch, so that its length doesn't matter."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import duckdb

from nameatlas.cli.people_files import deliver, destination, mention_unscored, open_people, overwrites_input
from nameatlas.cli.row_display import TERMINAL_ROWS, tell
from nameatlas.scoring.batches import SCORE_COLUMNS, added_labels, scored_batches
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.connection import scoring_connection
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.table import Batch, Format, TableStream


def predict_file(arguments: argparse.Namespace) -> None:
    kind = destination(arguments)
    previewing = kind is None and sys.stdout.isatty()
    with scoring_connection() as connection, open_people(arguments) as (table, columns):
        if overwrites_input(arguments):
            _refuse_to_lose_anything(table)
        if kind is Format.WORKBOOK:
            from nameatlas.warehouse.formats.workbook_writer import fitting_a_sheet

            table = fitting_a_sheet(table)
        elif previewing:
            table = replace(table, batches=(Batch(batch.rows.head(TERMINAL_ROWS + 1)) for batch in table.batches))
        labels, tally = _labels(table), Counter[str]()
        batches = _scored(connection, table, columns, labels, tally)
        deliver(replace(table, headings=[*table.headings, *labels], batches=batches), arguments.output)
    if not previewing:
        mention_unscored(tally["rows"], tally["scored"])
    if kind:
        tell(f"Wrote {tally['rows']:,} rows to {arguments.output}.")


def _refuse_to_lose_anything(table: TableStream) -> None:
    if table.format is Format.WORKBOOK or table.title_rows:
        lost = "formulas, formatting and other sheets" if table.format is Format.WORKBOOK else "rows above the header"
        raise NameAtlasError(f"writing over the input would lose its {lost}: give -o another name")


def _labels(table: TableStream) -> list[str]:
    labels = added_labels(SCORE_COLUMNS, table.columns)
    for usual, label in zip(SCORE_COLUMNS, labels, strict=True):
        if label != usual:
            tell(f"The table has its own {usual!r}, so the new column is {label!r}.")
    return labels


def _scored(
    connection: duckdb.DuckDBPyConnection,
    table: TableStream,
    columns: PeopleColumns,
    labels: list[str],
    tally: Counter[str],
) -> Iterator[Batch]:
    for batch, found in scored_batches(connection, table.batches, columns):
        tally.update(rows=len(found), scored=found["maleness"].count())
        found.columns = labels
        yield replace(batch, rows=batch.rows.hstack(found))

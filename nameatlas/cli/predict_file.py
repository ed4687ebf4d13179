"""Scoring a file batch by batch, so that its length doesn't matter."""

import argparse
from collections.abc import Iterator
from dataclasses import replace

import duckdb

from nameatlas.cli.people_files import deliver, destination, new_labels, open_people, overwrites_input
from nameatlas.cli.row_display import tell
from nameatlas.scoring.batches import SCORE_COLUMNS, scored_batches
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.tally import Tally
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.table import Batch, Format, TableStream


def predict_file(arguments: argparse.Namespace) -> None:
    kind = destination(arguments)
    with scoring_connection(arguments.release) as connection, open_people(connection, arguments) as people:
        table = people.table
        if overwrites_input(table, arguments.output):
            _refuse_to_lose_anything(table)
        if kind is Format.WORKBOOK:
            from nameatlas.warehouse.formats.workbook_writer import fitting_a_sheet

            table = fitting_a_sheet(table)
        labels, tally = new_labels(SCORE_COLUMNS, table), Tally(people.columns)
        batches = _scored(connection, table, people.columns, labels, tally)
        headings, metadata = [*table.headings, *labels], release_metadata(connection, kind)
        deliver(replace(table, headings=headings, batches=batches, metadata=metadata), arguments.output)
    for note in tally.notes():
        tell(note)
    if kind:
        tell(f"Wrote {tally.rows:,} rows to {arguments.output}.")


def release_metadata(connection: duckdb.DuckDBPyConnection, kind: Format | None) -> dict[str, str]:
    """Which release the figures come from, for the formats that have a place for it."""
    if kind not in (Format.PARQUET, Format.WORKBOOK):
        return {}
    from nameatlas.warehouse.releases.manifest import Manifest

    return {"nameatlas_content_id": Manifest.of_release(connection).content_id}


def _refuse_to_lose_anything(table: TableStream) -> None:
    losses = {
        "lose its formulas, formatting and other sheets": table.format is Format.WORKBOOK,
        "lose its rows above the header": table.title_rows,
        "garble it for good if its encoding is not the one assumed": table.assumption,
        "put the rows of every part into one of them": len(table.files) > 1,
    }
    if loss := next((loss for loss, applies in losses.items() if applies), None):
        raise NameAtlasError(f"writing over the input would {loss}: give -o another name")


def _scored(
    connection: duckdb.DuckDBPyConnection, table: TableStream, columns: PeopleColumns, labels: list[str], tally: Tally
) -> Iterator[Batch]:
    for batch, found in scored_batches(connection, table.batches, columns):
        tally.add(batch.rows, found)
        yield replace(batch, rows=batch.rows.hstack(found.select(**dict(zip(labels, SCORE_COLUMNS, strict=True)))))

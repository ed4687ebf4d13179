"""The share of women in a file of people."""

import argparse
from collections.abc import Sequence

import polars as pl

from nameatlas.cli.people_files import deliver, destination, open_people, overwrites_input
from nameatlas.cli.row_display import tell
from nameatlas.scoring.batches import SHARE_COLUMNS, added_labels, shares
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.tally import Tally
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.headings import find_heading
from nameatlas.warehouse.formats.reading import naming_the_file
from nameatlas.warehouse.formats.table import Batch, TableStream


def share_file(arguments: argparse.Namespace) -> None:
    destination(arguments)  # refuses an unusable output before any work is done
    with (
        scoring_connection(arguments.release) as connection,
        open_people(connection, arguments, also=arguments.by) as people,
    ):
        table, tally = people.table, Tally(people.columns)
        if overwrites_input(table, arguments.output):
            raise NameAtlasError("the shares would replace the list that they come from: give -o another name")
        with naming_the_file(arguments.files[0]):
            by = list(dict.fromkeys(find_heading(table.columns, each) for each in arguments.by if each))
        batches = (tidied(batch.rows, by) for batch in table.batches)
        groups, _, found = shares(connection, batches, people.columns, by, tally)
        tally.require_people(people.sample, people.name_column)
    for note in tally.notes():
        tell(note)
    found.columns = added_labels(SHARE_COLUMNS, by)
    result = pl.DataFrame([*groups, *found])
    summary = TableStream(result.columns, iter([Batch(result)]), byte_order_mark=table.byte_order_mark)
    deliver(summary, arguments.output)


def tidied(rows: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """A stray space, or an accent typed as a separate mark, doesn't start a new group."""
    texts = (rows[column] for column in by if rows[column].dtype == pl.String)
    return rows.with_columns(text.str.strip_chars().str.normalize("NFC").replace("", None) for text in texts)

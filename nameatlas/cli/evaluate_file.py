"""The errors on a file of people whose sexes are recorded."""

import argparse

import polars as pl

from nameatlas.cli.people_files import deliver, destination, open_people, overwrites_input
from nameatlas.cli.predict_file import release_metadata
from nameatlas.cli.row_display import tell
from nameatlas.cli.share_file import tidied
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.evaluation import ScoreKeeper, measures, refuse_to_score_from
from nameatlas.scoring.truth import read_truth
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.headings import find_heading
from nameatlas.warehouse.formats.reading import naming_the_file
from nameatlas.warehouse.formats.table import Batch, TableStream


def evaluate_file(arguments: argparse.Namespace) -> None:
    if arguments.split:
        raise NameAtlasError("a row has one truth, so it can't be split into people")
    kind, wanted = destination(arguments), [arguments.truth, *filter(None, arguments.by)]
    with scoring_connection(arguments.release) as connection, open_people(connection, arguments, also=wanted) as people:
        table, kept = people.table, ScoreKeeper(people.columns)
        if overwrites_input(table, arguments.output):
            raise NameAtlasError("the figures would replace the list that they come from: give -o another name")
        with naming_the_file(arguments.files[0]):
            truth_column, *by = (find_heading(table.columns, each) for each in wanted)
        refuse_to_score_from(truth_column, people.columns)
        by, needed = list(dict.fromkeys(by)), dict.fromkeys([*people.columns.used, truth_column, *by])
        batches = (pl.DataFrame([batch.rows[column] for column in needed]) for batch in table.batches)
        rows = tidied(pl.concat(batches, how="vertical_relaxed"), by)
        truth = read_truth(rows[truth_column], arguments.male, arguments.female)
        first_rows, found = measures(connection, rows, truth.is_male, by, kept)
        metadata = release_metadata(connection, kind)
    for note in (*truth.notes, *kept.notes()):
        tell(note)
    result = pl.DataFrame([*(rows[column].gather(first_rows) for column in by), *found])
    summary = TableStream(
        result.columns, iter([Batch(result)]), byte_order_mark=table.byte_order_mark, metadata=metadata
    )
    deliver(summary, arguments.output)

"""The way in and the way out for `predict` and `share`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from itertools import chain
from pathlib import Path

import duckdb
import polars as pl

from nameatlas.cli.row_display import show_rows, tell
from nameatlas.scoring.batches import added_labels
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.finding import find_columns, wanted_headings
from nameatlas.scoring.sample import Sample, spread_rows
from nameatlas.scoring.splitting import PERSON_COLUMNS, split_batches
from nameatlas.warehouse.formats.delimited import write_delimited
from nameatlas.warehouse.formats.garbling import refuse_garbled
from nameatlas.warehouse.formats.reading import STANDARD_STREAM, Reading, naming_the_file, open_table
from nameatlas.warehouse.formats.table import Batch, Format, TableStream
from nameatlas.warehouse.formats.writing import output_format, save_table


@dataclass(frozen=True)
class People:
    table: TableStream
    columns: PeopleColumns
    sample: Sample
    name_column: str  # in the file, which after a split is not the one that is scored


def destination(arguments: argparse.Namespace) -> Format | None:
    """The format of the output file, if there is to be one."""
    return None if arguments.output in (None, STANDARD_STREAM) else output_format(arguments.output)


def overwrites_input(table: TableStream, output: Path | None) -> bool:
    return (
        output is not None and output.exists() and any(file.exists() and output.samefile(file) for file in table.files)
    )


@contextmanager
def open_people(
    connection: duckdb.DuckDBPyConnection, arguments: argparse.Namespace, also: Sequence[str] = ()
) -> Iterator[People]:
    options = {field.name: getattr(arguments, field.name) for field in fields(PeopleColumns) if field.name in arguments}
    asked, path = PeopleColumns(**options), arguments.files[0]
    how = Reading([*wanted_headings(asked), *also], arguments.sheet, None, arguments.encoding, not arguments.no_header)
    with open_table(arguments.files, how) as table:
        first = next(table.batches)
        rows = first.rows[spread_rows(len(first.rows))]
        sample = Sample(connection, rows.columns, rows.get_column)
        if arguments.no_header and len(sample.columns) == 1 and not asked.names:
            asked = replace(asked, name=sample.columns[0])
        with naming_the_file(path):
            try:
                columns = find_columns(sample, asked, arguments.split, tell)
            except ValueError:
                refuse_garbled(table, [pl.Series(table.headings), *first.rows])
                raise
        _explain(table, columns)
        table = replace(table, batches=_not_garbled(table, chain([first], table.batches), columns, path))
        people = People(table, columns, sample, columns.names)
        yield _split(connection, people) if arguments.split else people


def _not_garbled(table: TableStream, batches: Iterator[Batch], columns: PeopleColumns, path: Path) -> Iterator[Batch]:
    names = [column for column in (columns.name, columns.given, columns.middle, columns.family) if column]
    for batch in batches:
        with naming_the_file(path):
            refuse_garbled(table, (batch.rows[column] for column in names))
        yield batch


def _split(connection: duckdb.DuckDBPyConnection, people: People) -> People:
    labels = new_labels(PERSON_COLUMNS, people.table)
    batches = split_batches(connection, people.table.batches, people.name_column, labels)
    table = replace(people.table, headings=[*people.table.headings, *labels], batches=batches)
    return replace(people, table=table, columns=replace(people.columns, name=labels[0]))


def _explain(table: TableStream, columns: PeopleColumns) -> None:
    """Says what was decided on the user's behalf."""
    used = {role: repr(column) for role, column in columns.chosen.items()}
    if columns.other_countries:
        used["country"] = " or else ".join(map(repr, (columns.country, *columns.other_countries)))
    roles = ", ".join(f"{column} as {role.replace('_', ' ')}" for role, column in used.items())
    tell(f"Reading {roles}" + (f", from the sheet {table.sheet!r}." if table.sheet else "."))
    if table.title_rows:
        tell(f"Left out {table.title_rows} row{'s' * (table.title_rows > 1)} above the header.")
    if table.assumption:
        tell(f"Note: {table.assumption}. If accents come out wrong, use --encoding.")


def new_labels(ours: Sequence[str], table: TableStream) -> list[str]:
    labels = added_labels(ours, table.columns)
    for usual, label in zip(ours, labels, strict=True):
        if label != usual:
            tell(f"The table has its own {usual!r}, so the new column is {label!r}.")
    return labels


def deliver(table: TableStream, output: Path | None) -> None:
    if output not in (None, STANDARD_STREAM):
        save_table(table, output)
    elif sys.stdout.isatty():
        show_rows(table.headings, (row for batch in table.batches for row in batch.rows.iter_rows()))
    else:
        write_delimited(table, sys.stdout.buffer)
        sys.stdout.buffer.flush()

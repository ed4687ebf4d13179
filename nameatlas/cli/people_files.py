"""The way in and the way out for `predict` and `share`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from nameatlas.cli.row_display import show_rows, tell
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.warehouse.formats.delimited import write_delimited
from nameatlas.warehouse.formats.reading import STANDARD_STREAM, naming_the_file, open_table
from nameatlas.warehouse.formats.table import Format, TableStream
from nameatlas.warehouse.formats.writing import output_format, save_table


def destination(arguments: argparse.Namespace) -> Format | None:
    """The format of the output file, if there is to be one."""
    return None if arguments.output in (None, STANDARD_STREAM) else output_format(arguments.output)


def overwrites_input(arguments: argparse.Namespace) -> bool:
    file, output = arguments.file, arguments.output
    return bool(output) and file.exists() and output.exists() and output.samefile(file)


@contextmanager
def open_people(arguments: argparse.Namespace, also: Sequence[str] = ()) -> Iterator[tuple[TableStream, PeopleColumns]]:
    asked = PeopleColumns(arguments.name, arguments.given, arguments.family, arguments.country, arguments.birth_year)
    wanted = [*asked.wanted, *also]
    with open_table(arguments.file, wanted, sheet=arguments.sheet, encoding=arguments.encoding) as table:
        with naming_the_file(arguments.file):
            columns = asked.found_in(table.columns)
        _explain(table, columns)
        yield table, columns


def _explain(table: TableStream, columns: PeopleColumns) -> None:
    """Says what was decided on the user's behalf."""
    roles = ", ".join(f"{column!r} as {role.replace('_', ' ')}" for role, column in columns.chosen.items())
    tell(f"Reading {roles}" + (f", from the sheet {table.sheet!r}." if table.sheet else "."))
    if table.title_rows:
        tell(f"Left out {table.title_rows} row{'s' * (table.title_rows > 1)} above the header.")
    if table.caution:
        tell(f"Note: {table.caution}. If accents come out wrong, use --encoding.")


def mention_unscored(rows: int, scored: int) -> None:
    if scored < rows:
        tell(f"No usable name in {rows - scored:,} of {rows:,} rows, which counts any totals, notes and empty rows.")


def deliver(table: TableStream, output: Path | None) -> None:
    if output not in (None, STANDARD_STREAM):
        save_table(table, output)
    elif sys.stdout.isatty():
        show_rows(table.headings, (row for batch in table.batches for row in batch.rows.iter_rows()))
    else:
        write_delimited(table, sys.stdout.buffer)
        sys.stdout.buffer.flush()

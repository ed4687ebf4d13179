"""Writing a spreadsheet in which text stays text: it never becomes a formula, a link or a number."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, BinaryIO

import xlsxwriter

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.cells import EXACT_INTEGERS, cell_text
from nameatlas.warehouse.formats.table import MAX_COLUMNS, Batch, TableStream

MAX_ROWS, MAX_CHARACTERS = 1_048_575, 32_767
_TIME_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


def _too_much(what: str) -> NameAtlasError:
    return NameAtlasError(f"an Excel sheet holds at most {what}: write .csv or .parquet instead")


def fitting_a_sheet(table: TableStream) -> TableStream:
    """Reads ahead, so that a table that is too long is refused before any work is done on it."""
    batches: list[Batch] = []
    for batch in table.batches:
        batches.append(batch)
        if sum(each.rows.height for each in batches) > MAX_ROWS:
            raise _too_much(f"{MAX_ROWS:,} rows below its header")
    return replace(table, batches=iter(batches))


def write_workbook(table: TableStream, file: BinaryIO) -> None:
    if len(table.headings) > MAX_COLUMNS:
        raise _too_much(f"{MAX_COLUMNS:,} columns")
    table = fitting_a_sheet(table)
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        for key, value in table.metadata.items():
            book.set_custom_property(key, value)
        sheet = book.add_worksheet()
        formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in _TIME_FORMATS.items()}
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.headings) - 1, 19)  # a date in too narrow a column shows as ###
        for row, cells in enumerate(_rows(table)):
            for column, cell in enumerate(cells):
                if cell is not None and cell != "":
                    _write_cell(sheet, row, column, cell, formats)


def _rows(table: TableStream) -> Iterator[Sequence[Any]]:
    yield table.headings
    for batch in table.batches:
        if batch.original is None:
            yield from batch.rows.iter_rows()
        else:
            added = batch.rows[:, table.original_width :].iter_rows()
            yield from ([*old, *new] for old, new in zip(batch.original, added, strict=True))


def _write_cell(sheet: Any, row: int, column: int, cell: Any, formats: dict[type, Any]) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif _fits_a_number(cell):
        sheet.write_number(row, column, cell)
    elif type(cell) in formats and _fits_a_date(cell):
        sheet.write_datetime(row, column, cell, formats[type(cell)])
    elif len(text := cell_text(cell) or "") > MAX_CHARACTERS:
        raise _too_much(f"{MAX_CHARACTERS:,} characters in a cell, and row {row + 1} has more")
    else:
        sheet.write_string(row, column, text)


def _fits_a_number(cell: Any) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    if not isinstance(cell, int | Decimal):
        return False
    return abs(number := float(cell)) < EXACT_INTEGERS and Decimal(f"{number:.15g}") == cell


def _fits_a_date(cell: Any) -> bool:
    """Excel has no time zones, and no dates before 1900."""
    return getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 1900) >= 1900

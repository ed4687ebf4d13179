"""CSV and its relatives. Every cell is text: `NA`, `None` and `True` are names, and `007` keeps its zeros."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

import polars as pl

from nameatlas.warehouse.formats.cells import as_text
from nameatlas.warehouse.formats.headings import HEADER_SEARCH_ROWS, header_index, wanted_count
from nameatlas.warehouse.formats.table import Batch, Format, TableStream, unique_labels
from nameatlas.warehouse.formats.text import blocks, rewind

_SEPARATORS = (",", ";", "\t", "|")
_SAMPLE_CHARACTERS = 1 << 18


def read_delimited(text: TextIO, wanted: Sequence[str], separator: str | None) -> TableStream:
    rewind(text)
    sample = text.read(_SAMPLE_CHARACTERS)
    if not sample.strip():
        raise ValueError("it is empty")
    if "\0" in sample:
        raise ValueError("it is not a text table: save it as CSV in UTF-8, or as .xlsx")
    separator = separator or max(_SEPARATORS, key=lambda each: _separator_fit(sample, each, wanted))
    index = header_index(_first_rows(sample, separator), wanted)
    marked = rewind(text)
    *titles, headings = islice(csv.reader(iter(text.readline, ""), delimiter=separator), index + 1)
    return TableStream(
        headings,
        _batches(blocks(text, '"'), separator, unique_labels(headings), first_row=index + 2),
        Format.CSV,
        title_rows=sum(any(map(str.strip, row)) for row in titles),
        byte_order_mark=marked,
    )


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), HEADER_SEARCH_ROWS))


def _separator_fit(sample: str, separator: str, wanted: Sequence[str]) -> tuple[int, int, int]:
    """The right separator finds the wanted headings, splits the header, and splits no row further than that."""
    try:
        rows = _first_rows(sample, separator)
    except csv.Error:
        return -1, 0, 0
    header = rows[index := header_index(rows, wanted)]
    return wanted_count(header, wanted), len(header), -sum(len(row) > len(header) for row in rows[index:])


def _batches(texts: Iterator[str], separator: str, columns: list[str], first_row: int) -> Iterator[Batch]:
    for text in chain([next(texts, "")], texts):
        cells = text_cells(text, separator, len(columns), first_row)
        _refuse_overflow(cells, len(columns), first_row)
        first_row += len(cells)
        # In a single column, a blank line is an empty cell.
        rows = _without_blank_lines(cells, text, separator) if len(columns) > 1 else cells
        yield Batch(pl.DataFrame(dict(zip(columns, rows, strict=False))))


def _refuse_overflow(cells: pl.DataFrame, width: int, first_row: int) -> None:
    """An unquoted separator inside a value shifts the cells after it into the wrong columns."""
    beyond = [column.str.strip_chars() != "" for column in cells[:, width:] if column.count()]
    if rows := [row for filled in beyond for row in filled.arg_true().head(1)]:
        raise ValueError(
            f"row {first_row + min(rows)} has more cells than the header: quote values that hold the separator"
        )


def _without_blank_lines(cells: pl.DataFrame, text: str, separator: str) -> pl.DataFrame:
    """Polars reads a blank line like a row of empty cells, which has to stay."""
    if not cells.select(pl.all_horizontal(pl.exclude("column_1").is_null()).any()).item():
        return cells
    lines = re.split(r"\r?\n" if "\n" in text else "\r", text)
    if len(lines) - (not lines[-1]) == len(cells):
        return cells.filter(pl.Series(lines[: len(cells)]).str.strip_chars(" ") != "")
    rows = _irregular_rows(text, separator, 1)
    return _grid([row for row in rows if separator.join(row).strip(" ")], cells.width)


def text_cells(text: str, separator: str, least_width: int = 1, first_row: int = 1) -> pl.DataFrame:
    """A grid without headings. Short rows are padded, so that titles and footnotes can stand in it."""
    width = max([least_width, *(1 + line.count(separator) for line in text[:_SAMPLE_CHARACTERS].splitlines())])
    try:
        return pl.read_csv(
            text.encode(),
            has_header=False,
            separator=separator,
            eol_char="\n" if "\n" in text else "\r",
            schema=_grid_schema(width),
            missing_columns="insert",
        )
    except pl.exceptions.PolarsError:
        return _grid(_irregular_rows(text, separator, first_row), least_width)


def _irregular_rows(text: str, separator: str, first_row: int) -> list[list[str]]:
    """Slower than Polars, but takes a quote inside a cell (Bob "Jr) and names the row that it can't take."""
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except csv.Error as error:
        row = first_row + len(rows)
        raise ValueError(f"row {row} has a quote that is misplaced or never closed ({error})") from error
    return rows


def _grid(rows: list[list[str]], least_width: int) -> pl.DataFrame:
    width = max([least_width, *map(len, rows)])
    padded = [row + [""] * (width - len(row)) for row in rows]
    return pl.DataFrame(padded, schema=_grid_schema(width), orient="row").select(pl.all().replace("", None))


def _grid_schema(width: int) -> dict[str, Any]:
    return {f"column_{number}": pl.String for number in range(1, width + 1)}


def write_delimited(table: TableStream, file: BinaryIO, separator: str = ",") -> None:
    # As a row of its own, because Polars can't hold repeated headings.
    header: Iterable[pl.DataFrame] = [_grid([table.headings], 1)]
    for batch in table.batches:
        flat = pl.DataFrame([column if column.dtype.is_numeric() else as_text(column) for column in batch.rows])
        for frame in (*header, flat):
            # Through a buffer: Polars would wrap the file's own errors, a closed pipe among them.
            frame.write_csv(buffer := io.BytesIO(), include_header=False, separator=separator)
            file.write(buffer.getbuffer())
        header = ()

"""CSV and its relatives. Every cell is text: `NA`, `None` and `True` are names, and `007` keeps its zeros."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

import polars as pl

from nameatlas.warehouse.formats.cells import as_text
from nameatlas.warehouse.formats.headings import HEADER_SEARCH_ROWS, header_index, wanted_count
from nameatlas.warehouse.formats.table import Batch, Format, TableStream, numbered, refuse_oversize, unique_labels
from nameatlas.warehouse.formats.text import LINE_END, blocks, rewind

_SEPARATORS = (",", ";", "\t", "|")
_SAMPLE_CHARACTERS = 1 << 18
_TABBED_CELL = r'(?:"(?:[^"]|"")*"|[^"\t][^\t]*)?'

# Polars takes a cell of any length, and a file must not depend on which of the two reads it.
csv.field_size_limit(2**31 - 1)


def read_delimited(text: TextIO, wanted: Sequence[str], separator: str | None, has_header: bool) -> TableStream:
    rewind(text)
    sample = text.read(_SAMPLE_CHARACTERS)
    if not sample.strip():
        raise ValueError("it is empty")
    if "\0" in sample:
        raise ValueError("it has NUL bytes, so it is not a text table: save it as CSV in UTF-8, or as .xlsx")
    separator = separator or max(_SEPARATORS, key=lambda each: _separator_fit(sample, each, wanted, has_header))
    rows, marked = _first_rows(sample, separator), rewind(text)
    if has_header:
        lines = csv.reader(iter(text.readline, ""), delimiter=separator)
        *titles, headings = islice(lines, header_index(rows, wanted) + 1)
    else:
        titles, headings = [], numbered(max(map(len, rows)))
    return TableStream(
        headings,
        _batches(blocks(text, '"'), separator, unique_labels(headings), first_row=len(titles) + has_header + 1),
        Format.CSV,
        title_rows=sum(any(map(str.strip, row)) for row in titles),
        byte_order_mark=marked,
    )


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), HEADER_SEARCH_ROWS))


def _separator_fit(sample: str, separator: str, wanted: Sequence[str], has_header: bool) -> tuple[int, ...]:
    """The right separator splits the header and most rows, finds the wanted headings, and splits no row further."""
    rows = [row for row in _first_rows(sample, separator) if row] or [[]]
    index = header_index(rows, wanted) if has_header else 0
    header, body = rows[index], rows[index + 1 :]
    found = wanted_count(header, wanted)
    if index == 1 and not found and len(header) == 2 and header[1].startswith(" "):
        return ()  # one column of "Family, Given" under its heading, not two under a title
    split_rows = sum(len(row) > 1 for row in rows)
    splits_the_table = len(header) > 1 and split_rows > len(rows) / 2
    overflowing = sum(any(row[len(header) :]) for row in body)
    return splits_the_table, found, len(header) > 1, -overflowing, -index, len(header)


def _batches(texts: Iterator[str], separator: str, columns: list[str], first_row: int) -> Iterator[Batch]:
    width = len(columns)
    for text in chain([next(texts, "")], texts):
        # In a well-formed row, even an empty cell takes a character.
        refuse_oversize(max(text.count("\n"), text.count("\r")), width, most_cells=3 * len(text))
        quoting = not (separator == "\t" and _quotes_are_text(text, width))
        # One column more, for the rows that end in a separator.
        cells = _regular_cells(text, separator, width + 1, quoting)
        if cells is None:
            cells = _grid(_irregular_rows(text, separator, first_row, quoting), width + 1)
        _refuse_overflow(cells.to_series(width), first_row)
        first_row += len(cells)
        # In a single column, a blank line is an empty cell.
        rows = _without_blank_lines(cells, text, separator) if width > 1 else cells
        yield Batch(pl.DataFrame(dict(zip(columns, rows, strict=False))))


def _quotes_are_text(text: str, width: int) -> bool:
    """Web of Science, for one, separates by tabs and never quotes: each line is a row, however its quotes fall."""
    if '"' not in text or width == 1:
        return False
    lines = pl.Series([line for line in LINE_END.split(text) if line])
    are_whole_rows = (lines.str.count_matches("\t", literal=True) >= width - 1).all()
    return are_whole_rows and not lines.str.contains(rf"^{_TABBED_CELL}(?:\t{_TABBED_CELL})*$").all()


def _refuse_overflow(beyond: pl.Series, first_row: int) -> None:
    """An unquoted separator inside a value shifts the cells after it into the wrong columns."""
    if beyond.count() and len(rows := (beyond.str.strip_chars() != "").arg_true()):
        raise ValueError(
            f"row {first_row + rows[0]} has more cells than the header: quote values that hold the separator"
        )


def _without_blank_lines(cells: pl.DataFrame, text: str, separator: str) -> pl.DataFrame:
    """Polars reads a blank line like a row of empty cells, which has to stay."""
    if not cells.to_series(1).has_nulls():
        return cells
    if not cells.select(pl.all_horizontal(pl.exclude("column_1").is_null()).any()).item():
        return cells
    lines = LINE_END.split(text)
    if len(lines) - (not lines[-1]) == len(cells):
        return cells.filter(pl.Series(lines[: len(cells)]).str.strip_chars(" ") != "")
    return cells.filter(pl.Series([bool(separator.join(row).strip(" ")) for row in _irregular_rows(text, separator)]))


def text_cells(text: str, separator: str) -> pl.DataFrame:
    """A grid without headings. Short rows are padded, so that titles and footnotes can stand in it."""
    width = 1 + max(line.count(separator) for line in text[:_SAMPLE_CHARACTERS].splitlines() or [""])
    if (cells := _regular_cells(text, separator, width)) is not None:
        return cells
    rows = _irregular_rows(text, separator)
    return _grid(rows, max(map(len, rows)))


def _regular_cells(text: str, separator: str, width: int, quoting: bool = True) -> pl.DataFrame | None:
    """None where Polars can't read the text. It knows only one kind of line end at a time."""
    line_end = "\n" if "\n" in text else "\r"
    if line_end == "\n" and "\r" in text and text.count("\r") > text.count("\r\n"):
        return None
    try:
        return pl.scan_csv(  # Polars 1 has `missing_columns` only here
            text.encode(),
            has_header=False,
            separator=separator,
            quote_char='"' if quoting else None,
            eol_char=line_end,
            schema=_grid_schema(width),
            missing_columns="insert",
        ).collect()
    except pl.exceptions.PolarsError:
        return None


def _irregular_rows(text: str, separator: str, first_row: int = 1, quoting: bool = True) -> list[list[str]]:
    """Slower than Polars, but takes a quote inside a cell (Bob "Jr) and names the row that it can't take."""
    rows: list[list[str]] = []
    lines = io.StringIO(text, newline="")
    try:
        rows.extend(csv.reader(lines, delimiter=separator, quotechar='"' if quoting else None, strict=True))
    except csv.Error as error:
        row = first_row + len(rows)
        raise ValueError(f"row {row} has a quote that is misplaced or never closed ({error})") from error
    return rows


def _grid(rows: list[list[str]], width: int) -> pl.DataFrame:
    """The last column takes all that is left of a row, so that one long row doesn't widen the rest."""
    columns = [[row[at] or None if at < len(row) else None for row in rows] for at in range(width - 1)]
    columns.append(["".join(row[width - 1 :]) or None for row in rows])
    return pl.DataFrame(columns, schema=_grid_schema(width), orient="col")


def _grid_schema(width: int) -> dict[str, Any]:
    return {f"column_{number}": pl.String for number in range(1, width + 1)}


def write_delimited(table: TableStream, file: BinaryIO, separator: str = ",") -> None:
    # As a row of its own, because Polars can't hold repeated headings.
    header: Iterable[pl.DataFrame] = [_grid([table.headings], len(table.headings))]
    for batch in table.batches:
        flat = pl.DataFrame([column if column.dtype.is_numeric() else as_text(column) for column in batch.rows])
        for frame in (*header, flat):
            # Through a buffer: Polars would wrap the file's own errors, a closed pipe among them.
            frame.write_csv(buffer := io.BytesIO(), include_header=False, separator=separator)
            file.write(buffer.getbuffer())
        header = ()

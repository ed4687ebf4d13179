"""Reading a table that a person saved, with every cell as text: `NA`, `None` and `True` are names.

`read_user_table` raises `NameAtlasError`. The parts below it raise `ValueError`, for the caller to name the file.
"""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = (",", ";", "\t", "|")
_HEADER_SEARCH_ROWS = 50
_SAMPLE_BYTES = 1 << 18

Row = Sequence[str | None]


@dataclass(frozen=True)
class UserTable:
    """The rows below the header. `separator` and `encoding` say how a text file was read."""

    rows: pl.DataFrame
    separator: str | None = None
    encoding: str | None = None

    @property
    def caution(self) -> str | None:
        """Any bytes read as some single-byte encoding, so the user should hear which one was taken."""
        if self.encoding and not self.encoding.lower().startswith("utf"):
            return f"the file is not Unicode and was read as {self.encoding}"
        return None


def read_user_table(
    path: Path,
    wanted: Sequence[str] = (),
    *,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    keep_empty_rows: bool = False,
) -> UserTable:
    """Reads delimited text, a workbook or Parquet. The header is the first row with the most `wanted` headings."""
    try:
        if path.suffix.lower() == ".parquet":
            table = UserTable(pl.read_parquet(path, glob=False).select(pl.all().cast(pl.String)))
        elif path.suffix.lower() in WORKBOOKS:
            table = UserTable(_workbook_rows(path.read_bytes(), wanted, sheet))
        else:
            table = _text_table(path.read_bytes(), wanted, separator, encoding)
    except OSError as error:
        raise NameAtlasError(f"can't read {path}: {error.strerror or error}") from error
    except (ValueError, LookupError, csv.Error, pl.exceptions.PolarsError) as error:
        raise NameAtlasError(f"can't read {path}: {error}") from error
    return table if keep_empty_rows else UserTable(without_empty_rows(table.rows), table.separator, table.encoding)


def _text_table(data: bytes, wanted: Sequence[str], separator: str | None, encoding: str | None) -> UserTable:
    from bs4.dammit import UnicodeDammit

    if encoding:
        data = data.decode(encoding).encode()
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]) if data.strip() else None
    if decoded is None or not (text := decoded.unicode_markup or "").strip():
        raise ValueError("it is empty")
    if "\0" in text:
        raise ValueError("it is not a text table: save it as CSV in UTF-8, or as .xlsx")
    separator = separator or max(_SEPARATORS, key=lambda each: _separator_fit(text[:_SAMPLE_BYTES], each, wanted))
    cells = text_cells(text, separator)
    header = _header_index(cells.head(_HEADER_SEARCH_ROWS).rows(), wanted)
    _refuse_overflow(cells, header, width=len(_first_rows(text[:_SAMPLE_BYTES], separator)[header]))
    return UserTable(below_header(cells, wanted), separator, None if encoding else decoded.original_encoding)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    return list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), _HEADER_SEARCH_ROWS))


def _separator_fit(text: str, separator: str, wanted: Sequence[str]) -> tuple[int, int, int]:
    """The right separator finds the wanted headings, splits the header, and splits no row further than that."""
    try:
        rows = _first_rows(text, separator)
    except csv.Error:
        return -1, 0, 0
    header = rows[index := _header_index(rows, wanted)]
    return _matches(header, wanted), len(header), -sum(len(row) > len(header) for row in rows[index:])


def _refuse_overflow(cells: pl.DataFrame, header: int, width: int) -> None:
    """An unquoted separator inside a value shifts the cells after it into the wrong columns."""
    if beyond := cells.columns[width:]:
        numbered = cells.select(beyond).with_row_index("row", offset=1).slice(header + 1)
        if (long := numbered.filter(pl.any_horizontal(pl.col(beyond).str.strip_chars() != ""))).height:
            raise ValueError(
                f"row {long['row'][0]} has more cells than the header: quote values that hold the separator"
            )


def text_cells(text: str, separator: str) -> pl.DataFrame:
    """A grid without headings. Short rows are padded, so that titles and footnotes can stand in it."""
    width = 1 + max((line.count(separator) for line in text[:_SAMPLE_BYTES].splitlines()), default=0)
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
        return _irregular_cells(text, separator)


def _irregular_cells(text: str, separator: str) -> pl.DataFrame:
    """Slower than Polars, but takes a quote inside a cell (Bob "Jr) and names the line that it can't take."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise ValueError(f"row {len(rows) + 1} has a quote that is misplaced or never closed ({error})") from error
    width = max(map(len, rows))
    padded = [row + [""] * (width - len(row)) for row in rows]
    return pl.DataFrame(padded, schema=_grid_schema(width), orient="row").select(pl.all().replace("", None))


def _grid_schema(width: int) -> dict[str, Any]:
    return {f"column_{number}": pl.String for number in range(1, width + 1)}


class Workbook:
    """A spreadsheet file whose sheets are grids without headings."""

    def __init__(self, data: bytes) -> None:
        import fastexcel

        self._damage = fastexcel.FastExcelError
        try:
            self._reader = fastexcel.read_excel(data)
        except self._damage as error:
            raise ValueError("it is damaged, cut short or not a workbook") from error
        self.sheets: list[str] = self._reader.sheet_names

    def cells(self, sheet: str, rows: int | None = None) -> pl.DataFrame:
        if sheet not in self.sheets:
            raise ValueError(f"it has no sheet {sheet!r}, only {', '.join(map(repr, self.sheets))}")
        try:
            return self._reader.load_sheet(sheet, header_row=None, n_rows=rows, dtypes="string").to_polars()
        except self._damage as error:
            raise ValueError(f"its sheet {sheet!r} is damaged: {error}") from error


def _workbook_rows(data: bytes, wanted: Sequence[str], sheet: str | None) -> pl.DataFrame:
    """Without a `sheet`, the first one that has the most wanted headings: a cover sheet may come before it."""
    workbook = Workbook(data)

    def fit(name: str) -> int:
        return max((_matches(row, wanted) for row in workbook.cells(name, _HEADER_SEARCH_ROWS).rows()), default=-1)

    sheet = sheet or (max(workbook.sheets, key=fit) if len(workbook.sheets) > 1 else workbook.sheets[0])
    return below_header(workbook.cells(sheet), wanted)


def below_header(cells: pl.DataFrame, wanted: Sequence[str]) -> pl.DataFrame:
    """The rows under the header, without the columns that have neither a heading nor a value."""
    if cells.is_empty():
        raise ValueError("it is empty")
    index = _header_index(cells.head(_HEADER_SEARCH_ROWS).rows(), wanted)
    columns: dict[str, pl.Series] = {}
    for number, (heading, column) in enumerate(zip(cells.row(index), cells.slice(index + 1), strict=True), 1):
        if heading or column.null_count() < len(column):
            columns[heading if heading and heading not in columns else f"{heading or 'column'}_{number}"] = column
    return pl.DataFrame(columns)


def _header_index(rows: Sequence[Row], wanted: Sequence[str]) -> int:
    """Where no row has a wanted heading, the first row of several cells, or else the first with any."""
    ranks = [(_matches(row, wanted), min(2, sum(bool(cell and cell.strip()) for cell in row))) for row in rows]
    return ranks.index(max(ranks))


def _matches(row: Row, wanted: Sequence[str]) -> int:
    headings = [_plain(cell) for cell in row if cell]
    return sum(any(map(_pattern(each).fullmatch, headings)) for each in wanted)


def _plain(heading: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", heading).casefold()


def _pattern(wanted: str) -> re.Pattern[str]:
    return re.compile(re.escape(_plain(wanted)).replace(r"\*", ".*"))


def without_empty_rows(table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(pl.any_horizontal(False, pl.all().str.strip_chars() != ""))


def columns_like(table: pl.DataFrame, wanted: str) -> list[str]:
    """Case, spaces, hyphens and underscores don't matter, and `*` stands for any text. An exact match comes first."""
    return sorted((each for each in table.columns if _matches([each], [wanted])), key=lambda each: each != wanted)


def find_column(table: pl.DataFrame, wanted: str) -> str:
    if found := columns_like(table, wanted):
        return found[0]
    raise ValueError(f"it has no column {wanted!r}, only {', '.join(map(repr, table.columns[:12]))}")

"""Reading spreadsheets: each cell's value with its own type. A formula gives its last result."""

import io
from collections.abc import Sequence
from typing import Any

import polars as pl

from nameatlas.warehouse.formats.cells import EXACT_INTEGERS, cell_text, cell_types, text_column, typed_column
from nameatlas.warehouse.formats.headings import HEADER_SEARCH_ROWS, header_index, wanted_count
from nameatlas.warehouse.formats.table import (
    CELLS_FOR_EACH_VALUE,
    Batch,
    Format,
    TableStream,
    numbered,
    refuse_oversize,
    unique_labels,
)

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


class Workbook:
    """A spreadsheet file whose sheets are grids without headings."""

    def __init__(self, data: bytes) -> None:
        import python_calamine as calamine

        self._damage, self._error_cell = calamine.CalamineError, calamine.CellError
        try:
            self._reader = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        except self._damage as error:
            cause = _too_large(error) or "it is damaged, cut short, locked by a password or not a workbook"
            raise ValueError(cause) from error
        self.sheets: list[str] = self._reader.sheet_names

    def rows(self, sheet: str, count: int | None = None) -> list[list[Any]]:
        if sheet not in self.sheets:
            raise ValueError(f"it has no sheet {sheet!r}, only {', '.join(map(repr, self.sheets))}")
        try:
            grid = self._reader.get_sheet_by_name(sheet, load_merged_cells=False)
        except self._damage as error:
            raise ValueError(_too_large(error) or f"its sheet {sheet!r} is damaged: {error}") from error
        if count is None and grid.height:  # an .xls file can't be measured before this
            filled = sum(len(row) - row.count("") for row in grid.iter_rows())
            refuse_oversize(grid.height, grid.width, CELLS_FOR_EACH_VALUE * filled)
        rows = grid.to_python(nrows=count, preserve_errors=True)
        return [[cell or None if type(cell) is str else self._value(cell) for cell in row] for row in rows]

    def _value(self, cell: Any) -> Any:
        # A spreadsheet stores 1990 as a float.
        if type(cell) is float and cell.is_integer() and abs(cell) < EXACT_INTEGERS:
            return int(cell)
        return cell.value if isinstance(cell, self._error_cell) else cell

    def cells(self, sheet: str) -> pl.DataFrame:
        """Every cell as text."""
        columns = zip(*self.rows(sheet), strict=True)
        return pl.DataFrame([text_column(f"column_{number}", cells) for number, cells in enumerate(columns, 1)])


def _too_large(error: Exception) -> str | None:
    return f"it is too large ({error}): save it as CSV" if "limit exceeded" in str(error).lower() else None


def read_workbook(data: bytes, wanted: Sequence[str], sheet: str | None, has_header: bool) -> TableStream:
    from nameatlas.warehouse.formats.workbook_size import refuse_oversize_workbook

    refuse_oversize_workbook(data)
    workbook = Workbook(data)
    sheet = sheet or _likeliest_sheet(workbook, wanted)
    if not (rows := workbook.rows(sheet)):
        raise ValueError("it is empty")
    if not has_header:
        rows.insert(0, numbered(len(rows[0])))
    top = _texts(rows[:HEADER_SEARCH_ROWS])
    index = header_index(top, wanted) if has_header else 0
    headings, body = top[index], rows[index + 1 :]
    columns = {label: [row[number] for row in body] for number, label in enumerate(unique_labels(headings))}
    typed = pl.DataFrame([typed_column(label, cells, cell_types(cells)) for label, cells in columns.items()])
    return TableStream(
        headings,
        iter([Batch(typed, body)]),
        Format.WORKBOOK,
        title_rows=sum(map(any, top[:index])),
        sheet=sheet if len(workbook.sheets) > 1 else None,
    )


def _likeliest_sheet(workbook: Workbook, wanted: Sequence[str]) -> str:
    """The first one that has the most wanted headings: a cover sheet may come before it."""

    def fit(sheet: str) -> int:
        return max((wanted_count(row, wanted) for row in _texts(workbook.rows(sheet, HEADER_SEARCH_ROWS))), default=-1)

    return max(workbook.sheets, key=fit) if len(workbook.sheets) > 1 else workbook.sheets[0]


def _texts(rows: list[list[Any]]) -> list[list[str]]:
    return [[cell_text(cell) or "" for cell in row] for row in rows]

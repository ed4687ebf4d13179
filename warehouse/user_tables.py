"""Reading a table that a person saved, with every cell as text: `NA`, `None` and `True` are names."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

import polars as pl

HEADER_SEARCH_ROWS = 50


def text_cells(data: bytes, separator: str) -> pl.DataFrame:
    """UTF-8 text as a grid without headings. Short rows are padded, so that titles and footnotes can stand in it."""
    width = 1 + max((line.count(separator.encode()) for line in data[: 1 << 20].splitlines()), default=0)
    schema = {f"column_{number}": pl.String for number in range(1, width + 1)}
    return pl.read_csv(data, has_header=False, separator=separator, schema=schema, missing_columns="insert")


def sheet_cells(workbook: Any, sheet: str | int) -> pl.DataFrame:
    return workbook.load_sheet(sheet, header_row=None, dtypes="string").to_polars()


def heading_matches(heading: str | None, wanted: str) -> bool:
    return fnmatchcase((heading or "").strip().casefold(), wanted.casefold())


def header_row(cells: pl.DataFrame, wanted: Sequence[str]) -> int:
    rows = cells.head(HEADER_SEARCH_ROWS).rows()
    found = [sum(any(heading_matches(cell, each) for cell in row) for each in wanted) for row in rows]
    return found.index(max(found))


def below_header(cells: pl.DataFrame, wanted: Sequence[str]) -> pl.DataFrame:
    row = header_row(cells, wanted)
    headings: list[str] = []
    for number, cell in enumerate(cells.row(row), 1):
        headings.append(cell if cell and cell not in headings else f"{cell or 'column'}_{number}")
    return cells.slice(row + 1).rename(dict(zip(cells.columns, headings, strict=True)))


def columns_like(table: pl.DataFrame, wanted: str) -> list[str]:
    return [column for column in table.columns if heading_matches(column, wanted)]


def find_column(table: pl.DataFrame, wanted: str) -> str:
    if found := columns_like(table, wanted):
        return found[0]
    raise ValueError(f"it has no column {wanted!r}, only {', '.join(map(repr, table.columns[:12]))}")

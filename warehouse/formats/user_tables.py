"""A table that a person saved, read whole and with every cell as text: `NA`, `None` and `True` are names.

`read_user_table` raises `NameAtlasError`. The other functions raise `ValueError`, for the caller to name the file.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from nameatlas.warehouse.formats.cells import as_text
from nameatlas.warehouse.formats.garbling import refuse_garbled
from nameatlas.warehouse.formats.headings import (
    HEADER_SEARCH_ROWS,
    best_header_match,
    find_heading,
    headings_like,
    wanted_count,
)
from nameatlas.warehouse.formats.reading import Reading, naming_the_file, open_table
from nameatlas.warehouse.formats.table import unique_labels


@dataclass(frozen=True)
class UserTable:
    rows: pl.DataFrame
    caution: str | None


def read_user_table(
    path: Path,
    wanted: Sequence[str] = (),
    *,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> UserTable:
    """The rows below the header, which the `wanted` headings help to find."""
    with open_table([path], Reading(wanted, sheet, separator, encoding)) as table:
        cells = pl.concat(pl.DataFrame([as_text(column) for column in batch.rows]) for batch in table.batches)
    rows = _labelled(cells, table.headings)
    with naming_the_file(path):
        refuse_garbled(table, (column for column in rows if wanted_count([column.name], wanted)))
    return UserTable(without_empty_rows(rows), table.assumption)


def below_header(cells: pl.DataFrame, wanted: Sequence[str]) -> pl.DataFrame:
    if cells.is_empty():
        raise ValueError("it is empty")
    index = best_header_match(cells.head(HEADER_SEARCH_ROWS).rows(), wanted)
    return _labelled(cells.slice(index + 1), [heading or "" for heading in cells.row(index)])


def _labelled(cells: pl.DataFrame, headings: list[str]) -> pl.DataFrame:
    """Without the columns that have neither a heading nor a value."""
    columns = zip(headings, unique_labels(headings), cells, strict=True)
    return pl.DataFrame({label: column for heading, label, column in columns if heading or column.count()})


def without_empty_rows(table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(pl.any_horizontal(False, pl.all().str.strip_chars() != ""))


def columns_like(table: pl.DataFrame, wanted: str) -> list[str]:
    return headings_like(table.columns, wanted)


def find_column(table: pl.DataFrame, wanted: str) -> str:
    return find_heading(table.columns, wanted)

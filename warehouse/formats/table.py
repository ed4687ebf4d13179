"""A table on its way from one file to another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl


class Format(StrEnum):
    CSV = "csv"
    TSV = "tsv"
    WORKBOOK = "xlsx"
    PARQUET = "parquet"
    JSON_LINES = "jsonl"


SUFFIXES = {f".{kind}": kind for kind in Format} | {".txt": Format.CSV, ".ndjson": Format.JSON_LINES}
MAX_COLUMNS = 16_384  # as in Excel
CELLS_FOR_EACH_VALUE = 30  # in the emptiest of real tables
_SMALL_TABLE_CELLS = 2_000_000


@dataclass(frozen=True)
class Batch:
    """`original` holds the first columns as the table's own format does, so that a copy in that format is exact."""

    rows: pl.DataFrame
    original: Any = None

    def taken(self, positions: pl.Series) -> "Batch":
        original: Any
        match self.original:
            case None:
                original = None
            case list():
                original = [self.original[position] for position in positions]
            case pl.Series():
                original = self.original.gather(positions)
            case _:
                original = self.original.take(positions.to_arrow())
        return Batch(self.rows[positions], original)


@dataclass(frozen=True)
class TableStream:
    """There is always a first batch, perhaps without rows. Its columns are the `unique_labels` of the headings."""

    headings: list[str]
    batches: Iterator[Batch]
    format: Format | None = None
    original_width: int = 0  # how many of the columns a batch's `original` holds
    title_rows: int = 0
    sheet: str | None = None  # named only where there was a choice
    assumption: str | None = None  # what the user should hear of an encoding that was not named and is not Unicode
    byte_order_mark: bool = False
    files: Sequence[Path] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)  # written where the format has a place for it

    @property
    def columns(self) -> list[str]:
        return unique_labels(self.headings)


def numbered(width: int) -> list[str]:
    """The headings of a table that has none."""
    return [str(number) for number in range(1, width + 1)]


def refuse_oversize(height: int, width: int, most_cells: int) -> None:
    """An empty cell takes memory too, so a small file could fill it all. `most_cells` is what its content warrants."""
    if width > MAX_COLUMNS:
        raise ValueError(f"it has {width:,} columns, and the limit is {MAX_COLUMNS:,}")
    if height * width > max(_SMALL_TABLE_CELLS, most_cells):
        raise ValueError(
            f"it is too large for the little that it holds, spanning {height:,} rows and {width:,} columns: "
            "delete any stray cells far from the table, and the columns that are not in use"
        )


def unique_labels(headings: Sequence[str]) -> list[str]:
    """A repeated or empty heading gets its column's number."""
    labels: dict[str, None] = {}
    used = {heading.casefold() for heading in headings}
    for number, heading in enumerate(headings, 1):
        label = heading if heading and heading not in labels else _unused(f"{heading or 'column'}_{number}", used)
        labels[label] = None
        used.add(label.casefold())
    return list(labels)


def free_label(label: str, taken: Iterable[str]) -> str:
    """`label`, or else `label_1` and so on, which is how DuckDB settles a clash too."""
    return _unused(label, {each.casefold() for each in taken})


def _unused(label: str, used: set[str]) -> str:
    return next(each for number in count() if (each := f"{label}_{number}" if number else label).casefold() not in used)

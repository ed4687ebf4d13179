"""A table on its way from one file to another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import count
from typing import Any

import polars as pl


class Format(StrEnum):
    CSV = "csv"
    TSV = "tsv"
    WORKBOOK = "xlsx"
    PARQUET = "parquet"
    JSON_LINES = "jsonl"


SUFFIXES = {f".{kind}": kind for kind in Format} | {".txt": Format.CSV, ".ndjson": Format.JSON_LINES}


@dataclass(frozen=True)
class Batch:
    """`original` holds the first columns as the table's own format does, so that a copy in that format is exact."""

    rows: pl.DataFrame
    original: Any = None


@dataclass(frozen=True)
class TableStream:
    """There is always a first batch, perhaps without rows. Its columns are the `unique_labels` of the headings."""

    headings: list[str]
    batches: Iterator[Batch]
    format: Format | None = None
    original_width: int = 0  # how many of the columns a batch's `original` holds
    title_rows: int = 0
    sheet: str | None = None  # named only where there was a choice
    encoding: str | None = None  # named only where it was guessed
    byte_order_mark: bool = False

    @property
    def columns(self) -> list[str]:
        return unique_labels(self.headings)

    @property
    def caution(self) -> str | None:
        """Any bytes read as some single-byte encoding, so the user should hear which one was taken."""
        if self.encoding and not self.encoding.lower().startswith("utf"):
            return f"the file is not Unicode and was read as {self.encoding}"
        return None


def unique_labels(headings: Sequence[str]) -> list[str]:
    """A repeated or empty heading gets its column's number."""
    labels: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        repeated = not heading or heading in labels
        labels[free_label(f"{heading or 'column'}_{number}", [*headings, *labels]) if repeated else heading] = None
    return list(labels)


def free_label(label: str, taken: Iterable[str]) -> str:
    """`label`, or else `label_1` and so on, which is how DuckDB settles a clash too."""
    used = {each.casefold() for each in taken}
    return next(each for number in count() if (each := f"{label}_{number}" if number else label).casefold() not in used)

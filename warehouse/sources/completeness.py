"""Telling a file that was cut short from a newer edition of it. Each check raises `ValueError` with the cause."""

import hashlib
from pathlib import Path

import polars as pl

from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.sources.source import Edition

# The two overlap: a file cut before the end of its head has too few rows, and one cut after it has the same head.
ROW_FLOOR = 0.9
HEAD = 0.8
_LARGEST_SAMPLE = 10_000
_LINE_FORMATS = (".csv", ".tsv", ".tab", ".txt")


def describe_edition(path: Path, rows: int, url: str | None) -> Edition:
    size = path.stat().st_size
    return Edition(
        file=path.name,
        url=url,
        sha256=file_sha256(path),
        size=size,
        rows=rows,
        head_hash=_head_hash(path, size),
    )


def check_whole(path: Path, rows: int, known: Edition) -> None:
    size = path.stat().st_size
    lost_its_end = rows < known.rows or _ends_mid_line(path)
    if size < known.size and lost_its_end and _head_hash(path, known.size) == known.head_hash:
        raise ValueError(
            f"it is cut short: it starts as the known edition does, but has {size:,} of {known.size:,} bytes"
        )
    if rows < ROW_FLOOR * known.rows:
        raise ValueError(f"it looks cut short: it has {rows:,} rows, and the known edition has {known.rows:,}")


def check_whole_extract(path: Path, names: pl.Series) -> None:
    """For WGND, whose layouts and extracts come in all sizes. Its own files run from A to Z, and end in a newline."""
    if _ends_mid_line(path):
        raise ValueError("it looks cut short: its last line has no line break")
    initials = names.drop_nulls().str.head(1).str.to_lowercase()
    if len(initials) > _LARGEST_SAMPLE and initials.is_sorted() and "a" in initials and initials[-1] < "z":
        raise ValueError(f"it looks cut short: its names are in alphabetical order, and stop at {names[-1]!r}")


def _head_hash(path: Path, whole_size: int) -> str:
    with path.open("rb") as file:
        return hashlib.sha256(file.read(int(whole_size * HEAD))).hexdigest()[:16]


def _ends_mid_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(-1, 2)
        return path.suffix in _LINE_FORMATS and file.read() not in (b"\n", b"\r")

"""Opening a table that a person saved, in whichever format it is."""

import csv
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.delimited import read_delimited
from nameatlas.warehouse.formats.json_lines import read_json_lines
from nameatlas.warehouse.formats.table import SUFFIXES, Batch, Format, TableStream
from nameatlas.warehouse.formats.text import open_text
from nameatlas.warehouse.formats.workbook import WORKBOOKS, read_workbook

STANDARD_STREAM = Path("-")
_READABLE = SUFFIXES | dict.fromkeys(WORKBOOKS, Format.WORKBOOK) | {".json": Format.JSON_LINES}
_SIGNATURES = {
    b"PAR1": Format.PARQUET,
    b"PK\x03\x04": Format.WORKBOOK,
    b"\xd0\xcf\x11\xe0": Format.WORKBOOK,
    b"{": Format.JSON_LINES,
}


@contextmanager
def open_table(
    path: Path,
    wanted: Sequence[str] = (),
    *,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Iterator[TableStream]:
    """The header is the first row with the most `wanted` headings. `-` is standard input."""
    with ExitStack() as stack:
        with naming_the_file(path):
            file = stack.enter_context(_seekable(path))
            kind = _READABLE.get(path.suffix.lower()) or _format_of(file)
            if kind is Format.WORKBOOK:
                table = read_workbook(file.read(), wanted, sheet)
            elif kind is Format.PARQUET:
                from nameatlas.warehouse.formats.parquet import read_parquet

                table = read_parquet(file)
            else:
                text = stack.enter_context(open_text(file, encoding))
                table = read_json_lines(text) if kind is Format.JSON_LINES else read_delimited(text, wanted, separator)
                table = replace(table, encoding=None if encoding else text.encoding)
        yield replace(table, batches=_guarded(table.batches, path), original_width=len(table.headings))


@contextmanager
def _seekable(path: Path) -> Iterator[BinaryIO]:
    if path != STANDARD_STREAM and path.is_file():
        with path.open("rb") as file:
            yield file
        return
    with ExitStack() as stack, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(sys.stdin.buffer if path == STANDARD_STREAM else stack.enter_context(path.open("rb")), copy)
        copy.seek(0)
        yield copy


def _format_of(file: BinaryIO) -> Format:
    start = file.read(8).removeprefix(b"\xef\xbb\xbf")
    file.seek(0)
    return next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), Format.CSV)


def _guarded(batches: Iterator[Batch], path: Path) -> Iterator[Batch]:
    with naming_the_file(path):
        yield from batches


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    """The readers raise `ValueError` with a cause, such as "it is empty"."""
    name = "standard input" if path == STANDARD_STREAM else path
    try:
        yield
    except OSError as error:
        raise NameAtlasError(f"can't read {name}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise NameAtlasError(f"can't read {name}: not all of it is {error.encoding}: name its encoding") from error
    except (ValueError, LookupError, csv.Error, pl.exceptions.PolarsError) as error:
        raise NameAtlasError(f"can't read {name}: {error}") from error

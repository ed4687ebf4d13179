"""Measuring a zipped workbook before it is read: the reader takes memory for every cell between a sheet's corners."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from nameatlas.warehouse.formats.table import CELLS_FOR_EACH_VALUE, refuse_oversize

_MOST_XML_BYTES = 2_000_000_000
_CHUNK_BYTES = 1 << 22
# A cell that is only formatted closes its own tag. A sheet's stated dimension counts those too, so it is no guide.
_XLSX_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*\s)?r=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>(?!</)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*)?>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,9})"')
# Other kinds of workbook, and damaged or locked ones, are for the reader to judge.
_NOT_MEASURABLE = (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError)


def refuse_oversize_workbook(data: bytes) -> None:
    with suppress(*_NOT_MEASURABLE), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > _MOST_XML_BYTES:
            raise ValueError(f"it is too large, at over {_MOST_XML_BYTES // 10**9} GB unpacked: save it as CSV")
        for part in parts:
            if "worksheets/" in part.filename or part.filename == "content.xml":
                with archive.open(part) as xml:
                    height, width, filled = (_ods_extent if part.filename == "content.xml" else _xlsx_extent)(xml)
                refuse_oversize(height, width, CELLS_FOR_EACH_VALUE * filled)


def _xlsx_extent(xml: IO[bytes]) -> tuple[int, int, int]:
    """The last row and column that hold a value, and how many cells do."""
    height = width = filled = 0
    for cells in filter(None, map(_XLSX_CELL.findall, _chunks(xml))):
        columns, rows = map(set, zip(*cells, strict=True))
        height, width = max(height, *map(int, rows)), max(width, *map(_column_number, columns))
        filled += len(cells)
    return height, width, filled


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_extent(xml: IO[bytes]) -> tuple[int, int, int]:
    """The same, over all sheets. Rows and cells have no numbers here, and each may stand for many."""
    height = width = filled = row = column = 0
    for tag, attributes in (found for chunk in _chunks(xml) for found in _ODS_TAG.findall(chunk)):
        repeats = int(stated[1]) if (stated := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            row = 0
        elif tag == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value-type" in attributes:
                height, width, filled = max(height, row), max(width, column), filled + 1
    return height, width, filled


def _chunks(xml: IO[bytes]) -> Iterator[bytes]:
    """Each ends before a tag, so that none is cut in two."""
    rest = b""
    while chunk := xml.read(_CHUNK_BYTES):
        whole, mark, started = (rest + chunk).rpartition(b"<")
        yield whole
        rest = mark + started if mark else b""

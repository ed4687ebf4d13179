"""Measuring an .xlsx file before it is read: the reader takes memory for every cell between a sheet's corners."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from typing import IO

from nameatlas.warehouse.formats.table import CELLS_FOR_EACH_VALUE, refuse_oversize

_MOST_XML_BYTES = 2_000_000_000
_CHUNK_BYTES, _TAG_BYTES = 1 << 22, 200
# A cell that is only formatted closes its own tag. A sheet's stated dimension counts those too, so it is no guide.
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*\s)?r=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>(?!</)""")


def refuse_oversize_xlsx(data: bytes) -> None:
    # Other kinds of workbook, and damaged ones, are for the reader to judge.
    with (
        suppress(zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError),
        zipfile.ZipFile(io.BytesIO(data)) as archive,
    ):
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > _MOST_XML_BYTES:
            raise ValueError(f"it is too large, at over {_MOST_XML_BYTES // 10**9} GB unpacked: save it as CSV")
        for part in (each for each in parts if "worksheets/" in each.filename):
            with archive.open(part) as sheet:
                _refuse_oversize_sheet(sheet)


def _refuse_oversize_sheet(sheet: IO[bytes]) -> None:
    height = width = filled = 0
    overlap = b""
    while chunk := sheet.read(_CHUNK_BYTES):
        text = overlap + chunk
        overlap = text[-_TAG_BYTES:]
        if cells := _FILLED_CELL.findall(text):
            columns, rows = map(set, zip(*cells, strict=True))
            height, width = max(height, *map(int, rows)), max(width, *map(_column_number, columns))
            filled += len(cells)
    refuse_oversize(height, width, CELLS_FOR_EACH_VALUE * filled)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))

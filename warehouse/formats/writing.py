"""Saving a table in the format that the file's name asks for."""

import codecs
import os
import stat
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import replacing
from nameatlas.warehouse.formats.delimited import write_delimited
from nameatlas.warehouse.formats.json_lines import write_json_lines
from nameatlas.warehouse.formats.table import SUFFIXES, Batch, Format, TableStream


def output_format(path: Path) -> Format:
    if path.suffix.lower() not in SUFFIXES:
        raise NameAtlasError(f"can't write {path}: its name must end in one of {', '.join(SUFFIXES)}")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise NameAtlasError(f"can't write {path}: it is read-only, or not a file")
    return SUFFIXES[path.suffix.lower()]


def save_table(table: TableStream, path: Path) -> None:
    """The file appears whole or not at all. One that it replaces hands on its permissions and its links."""
    kind = output_format(path)
    if kind is not table.format:
        table = replace(table, batches=(Batch(batch.rows) for batch in table.batches))
    try:
        with replacing(path.resolve()) as draft, draft.open("wb") as file:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            _write(table, kind, file)
    except OSError as error:
        raise NameAtlasError(f"can't write {path}: {error.strerror or error}") from error


def _write(table: TableStream, kind: Format, file: BinaryIO) -> None:
    if kind is Format.WORKBOOK:
        from nameatlas.warehouse.formats.workbook_writer import write_workbook

        write_workbook(table, file)
    elif kind is Format.PARQUET:
        from nameatlas.warehouse.formats.parquet import write_parquet

        write_parquet(table, file)
    elif kind is Format.JSON_LINES:
        write_json_lines(table, file)
    else:
        # Excel needs the mark to read UTF-8.
        file.write(codecs.BOM_UTF8 if table.byte_order_mark else b"")
        write_delimited(table, file, "\t" if kind is Format.TSV else ",")

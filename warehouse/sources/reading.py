"""Reading a source's files into its raw table, and refusing a file that is empty, cut short or in another layout."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from fastexcel import FastExcelError

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.sources.readers.michael import read_michael
from nameatlas.warehouse.sources.readers.names_dataset import read_shares
from nameatlas.warehouse.sources.readers.table import read_table
from nameatlas.warehouse.sources.readers.wgnd import read_wgnd
from nameatlas.warehouse.sources.source import Edition, Source

_READERS: dict[str, Callable[[Path, Source], pl.DataFrame]] = {
    "table": read_table,
    "michael": read_michael,
    "wgnd": read_wgnd,
    "names_dataset": read_shares,
}
_UNREADABLE = (
    ValueError,
    KeyError,
    EOFError,
    OSError,
    zipfile.BadZipFile,
    zlib.error,
    FastExcelError,
    pl.exceptions.PolarsError,
)


@dataclass(frozen=True)
class LocalFile:
    """A file on this machine, and the edition that it is held against."""

    path: Path
    sha256: str
    known: Edition


def read_source(source: Source, files: Sequence[LocalFile]) -> pl.DataFrame:
    return pl.concat([read_file(source, file) for file in files])


def read_file(source: Source, file: LocalFile) -> pl.DataFrame:
    try:
        rows = _READERS[source.reader](file.path, source)
    except _UNREADABLE as error:
        raise NameAtlasError(f"source {source.id}: {file.path}: {error}") from error
    defaults = {name: pl.lit(source.country if name == "country" else None) for name in source.table.schema}
    absent = {name: value for name, value in defaults.items() if name not in rows.columns}
    return source.table.conform(rows.with_columns(**absent)).collect()

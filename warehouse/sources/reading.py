"""Reading a source's files into its raw table, and refusing a file that is empty, cut short or in another layout."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.sources.completeness import check_whole, check_whole_extract
from nameatlas.warehouse.sources.readers.family_names import read_family_names
from nameatlas.warehouse.sources.readers.michael import read_michael
from nameatlas.warehouse.sources.readers.names_dataset import read_shares
from nameatlas.warehouse.sources.readers.table import read_table
from nameatlas.warehouse.sources.readers.team import read_team_list
from nameatlas.warehouse.sources.readers.wgnd import read_wgnd
from nameatlas.warehouse.sources.source import Edition, Source

_READERS: dict[str, Callable[[Path, Source], pl.DataFrame]] = {
    "table": read_table,
    "michael": read_michael,
    "wgnd": read_wgnd,
    "names_dataset": read_shares,
    "family_names": read_family_names,
}


@dataclass(frozen=True)
class LocalFile:
    """A file on this machine, and the edition that it is held against."""

    path: Path
    sha256: str
    known: Edition
    origin: str | None = None  # where a scratch copy came from, for messages


def read_source(source: Source, files: Sequence[LocalFile]) -> tuple[pl.DataFrame, dict[str, str]]:
    """The raw table, and what only reading could tell about the source."""
    if source.team:
        with _naming(source, files[0]):
            read = read_team_list(source.team)
            _require_names(read.rows)
        return _as_raw(read.rows, source), {"kind": read.kind, "note": read.note}
    return pl.concat([read_file(source, file) for file in files]), {}


def read_file(source: Source, file: LocalFile) -> pl.DataFrame:
    with _naming(source, file):
        if file.path.stat().st_size == 0:
            raise ValueError("it is empty")
        rows = _READERS[source.reader](file.path, source)
        _require_names(rows)
    if file.sha256 != file.known.sha256:
        with _naming(source, file, f"If it is whole, take it with `nameatlas sources update {source.id} --smaller`"):
            check_whole(file.path, rows.height, file.known)
            if source.reader == "wgnd" and not file.known.rows:
                check_whole_extract(file.path, rows["name"])
    return _as_raw(rows, source)


def _require_names(rows: pl.DataFrame) -> None:
    if rows["name"].null_count() == rows.height:
        raise ValueError("it has no rows with a name")


def _as_raw(rows: pl.DataFrame, source: Source) -> pl.DataFrame:
    absent = [name for name in source.table.schema if name not in rows.columns]
    defaults = {name: pl.lit(source.country if name == "country" else None) for name in absent}
    return source.table.conform(rows.with_columns(**defaults)).collect()


@contextmanager
def _naming(source: Source, file: LocalFile, advice: str | None = None) -> Iterator[None]:
    """Puts the source and the file before the cause that a reader gives."""
    where = f"source {source.id}: {file.origin or file.path}"
    try:
        yield
    except NameAtlasError as error:
        raise NameAtlasError(f"source {source.id}: {error}") from error
    except (EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise NameAtlasError(f"{where}: it is damaged or cut short ({error})") from error
    except (ValueError, OSError, pl.exceptions.PolarsError) as error:
        cause = str(error).partition("\n")[0]
        raise NameAtlasError(f"{where}: {cause}. {advice or _shortfall(file)}".removesuffix(". ")) from error


def _shortfall(file: LocalFile) -> str:
    size = file.path.stat().st_size if file.path.exists() else 0
    if 0 < size < file.known.size:
        return f"It may be cut short: it has {size:,} bytes, and the known edition has {file.known.size:,}"
    return ""

"""Opening a table that a person saved, in whichever format it is."""

import csv
import glob
import gzip
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, cast

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.delimited import read_delimited
from nameatlas.warehouse.formats.json_lines import read_json_lines
from nameatlas.warehouse.formats.table import SUFFIXES, Batch, Format, TableStream
from nameatlas.warehouse.formats.text import TextFile, assumed_encoding
from nameatlas.warehouse.formats.workbook import WORKBOOKS, read_workbook

STANDARD_STREAM = Path("-")
_READABLE = SUFFIXES | dict.fromkeys(WORKBOOKS, Format.WORKBOOK) | {".json": Format.JSON_LINES}
_GZIP = b"\x1f\x8b"
_SIGNATURES = {
    b"PAR1": Format.PARQUET,
    b"PK\x03\x04": Format.WORKBOOK,
    b"\xd0\xcf\x11\xe0": Format.WORKBOOK,
    b"{": Format.JSON_LINES,
}


@dataclass(frozen=True)
class Reading:
    """What is known of a file beforehand. The `wanted` headings help to find its header."""

    wanted: Sequence[str] = ()
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    has_header: bool = True


@contextmanager
def open_table(paths: Sequence[Path], how: Reading) -> Iterator[TableStream]:
    """`-` is standard input. Parquet may come in parts: as several paths, a pattern or a folder."""
    with ExitStack() as stack:
        with naming_the_file(paths[0]):
            parts = [part for path in paths for part in _matches(path)]
            if len(parts) > 1 or (parts[0] != STANDARD_STREAM and parts[0].is_dir()):
                from nameatlas.warehouse.formats.parquet import read_parquet_parts

                table = read_parquet_parts(parts)
            else:
                file = _unzipped(stack.enter_context(_seekable(parts[0])))
                table = replace(_read(file, parts[0].name, how, stack), files=parts)
        yield replace(table, batches=_guarded(table.batches, paths[0]), original_width=len(table.headings))


def _read(file: BinaryIO, name: str, how: Reading, stack: ExitStack) -> TableStream:
    kind = _READABLE.get(Path(name.lower().removesuffix(".gz")).suffix) or _format_of(file)
    if kind is Format.WORKBOOK:
        return read_workbook(file.read(), how.wanted, how.sheet, how.has_header)
    if kind is Format.PARQUET:
        from nameatlas.warehouse.formats.parquet import read_parquet

        return read_parquet(file)
    encoding, assumption = (how.encoding, None) if how.encoding else assumed_encoding(file)
    text = stack.enter_context(TextFile(file, encoding))
    if kind is Format.JSON_LINES:
        return replace(read_json_lines(text), assumption=assumption)
    return replace(read_delimited(text, how.wanted, how.separator, how.has_header), assumption=assumption)


def _matches(path: Path) -> list[Path]:
    """A name that exists is never a pattern: `people [1].csv` is a file."""
    found = [] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    return found or [path]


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


def _unzipped(file: BinaryIO) -> BinaryIO:
    return cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb")) if _start(file).startswith(_GZIP) else file


def _format_of(file: BinaryIO) -> Format:
    start = _start(file).removeprefix(b"\xef\xbb\xbf")
    return next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), Format.CSV)


def _start(file: BinaryIO) -> bytes:
    start = file.read(8)
    file.seek(0)
    return start


def _guarded(batches: Iterator[Batch], path: Path) -> Iterator[Batch]:
    with naming_the_file(path):
        yield from batches


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    """The readers raise `ValueError` with a cause, such as "it is empty"."""
    name = "standard input" if path == STANDARD_STREAM else path
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise NameAtlasError(f"can't read {name}: its gzip data is damaged or cut short") from error
    except RecursionError as error:
        raise NameAtlasError(f"can't read {name}: it nests its lists or objects too deeply") from error
    except OSError as error:
        raise NameAtlasError(f"can't read {name}: {error.strerror or error}") from error
    except (ValueError, LookupError, csv.Error, pl.exceptions.PolarsError) as error:
        raise NameAtlasError(f"can't read {name}: {error}") from error

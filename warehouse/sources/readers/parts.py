"""Opening a source's file: each zip member, sheet or plain file that the layout picks becomes a grid of text."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from nameatlas.warehouse.formats.delimited import text_cells
from nameatlas.warehouse.formats.json_lines import json_records
from nameatlas.warehouse.formats.workbook import WORKBOOKS, Workbook
from nameatlas.warehouse.sources.source import Layout


def parts(path: Path, layout: Layout) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each grid comes with the label that `layout.part` is matched against: `file` or `file/part`."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                if re.search(layout.part, label := f"{path.name}/{member}") and not member.startswith("__MACOSX"):
                    yield label, _cells(member, archive.read(member), layout)
    elif path.suffix in WORKBOOKS:
        yield from _sheets(path, layout)
    elif re.search(layout.part, path.name):
        yield path.name, _cells(path.name, path.read_bytes(), layout)


def _sheets(path: Path, layout: Layout) -> Iterator[tuple[str, pl.DataFrame]]:
    workbook = Workbook(path.read_bytes())
    for sheet in workbook.sheets if layout.part else workbook.sheets[:1]:
        if re.search(layout.part, label := f"{path.name}/{sheet}") and re.search(layout.sheet or "", sheet):
            yield label, workbook.cells(sheet)


def _cells(name: str, data: bytes, layout: Layout) -> pl.DataFrame:
    text = data.decode(layout.encoding or "utf-8-sig")
    if not text.strip():
        raise ValueError(f"{name} is empty")
    if name.endswith((".json", ".jsonl")):
        return _record_cells(_records(name, text))
    return text_cells(text, layout.separator or ",")


def _records(name: str, text: str) -> list[dict[str, object]]:
    """JSON lines, or a document with its records under `data`."""
    if name.endswith(".jsonl"):
        return json_records(io.StringIO(text))
    try:
        return [dict(record) for record in json.loads(text)["data"]]
    except json.JSONDecodeError as error:
        raise ValueError(f"its JSON is damaged or cut short ({error})") from error
    except (KeyError, TypeError) as error:
        raise ValueError("its JSON is not a list of records under the key 'data'") from error


def _record_cells(records: list[dict[str, object]]) -> pl.DataFrame:
    keys = dict.fromkeys(key for record in records for key, value in record.items() if not isinstance(value, dict))
    return pl.DataFrame(
        {key: [key, *(None if (value := each.get(key)) is None else str(value) for each in records)] for key in keys}
    )

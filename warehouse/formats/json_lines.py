"""JSON Lines: one object a line, whose keys may differ from line to line."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO, TextIO

import polars as pl

from nameatlas.warehouse.formats.cells import as_text, cell_types, typed_column
from nameatlas.warehouse.formats.table import (
    CELLS_FOR_EACH_VALUE,
    Batch,
    Format,
    TableStream,
    refuse_oversize,
    unique_labels,
)
from nameatlas.warehouse.formats.text import LINE_END, blocks, rewind

Record = dict[str, Any]


def read_json_lines(text: TextIO) -> TableStream:
    """Reads the file twice, because the last line may bring a new key or a new type."""
    types: dict[str, set[type]] = defaultdict(set)
    for _, records in _parsed_blocks(text):
        keys = dict.fromkeys(chain.from_iterable(records))
        refuse_oversize(len(records), len(keys | types), CELLS_FOR_EACH_VALUE * sum(map(len, records)))
        for key in keys:
            types[key] |= cell_types(_values(records, key))
    if not types:
        raise ValueError("it is empty")
    return TableStream(list(types), _batches(text, types), Format.JSON_LINES)


def json_records(text: TextIO) -> list[Record]:
    return [record for _, records in _parsed_blocks(text) for record in records]


def _batches(text: TextIO, types: dict[str, set[type]]) -> Iterator[Batch]:
    labels = dict(zip(types, unique_labels(list(types)), strict=True))
    for lines, records in _parsed_blocks(text):
        refuse_oversize(len(records), len(labels), CELLS_FOR_EACH_VALUE * sum(map(len, records)))
        rows = pl.DataFrame([typed_column(label, _values(records, key), types[key]) for key, label in labels.items()])
        yield Batch(rows, pl.Series(lines, dtype=pl.String))


def _values(records: list[Record], key: str) -> list[Any]:
    return [record.get(key) for record in records]


def _parsed_blocks(text: TextIO) -> Iterator[tuple[list[str], list[Record]]]:
    rewind(text)
    first_line = 1
    for block in blocks(text):
        lines = [line.strip() for line in LINE_END.split(block)]
        yield list(filter(None, lines)), [_record(line, at) for at, line in enumerate(lines, first_line) if line]
        first_line += len(lines) - 1


def _record(line: str, number: int) -> Record:
    try:
        if isinstance(record := json.loads(line), dict):
            return record
        cause = ""
    except json.JSONDecodeError as error:
        cause = f" ({error.msg} at character {error.colno})"
    raise ValueError(f"line {number} is not a JSON object{cause}: JSON Lines has one whole object on each line")


def write_json_lines(table: TableStream, file: BinaryIO) -> None:
    for batch in table.batches:
        if batch.rows.height:
            lines = _objects(batch.rows) if batch.original is None else _extended(batch, table.original_width)
            file.write(f"{lines.str.join(chr(10)).item()}\n".encode())


def _objects(rows: pl.DataFrame) -> pl.Series:
    encodable = [as_text(column) if column.dtype in (pl.Binary, pl.Extension) else column for column in rows]
    return pl.DataFrame(encodable).to_struct().struct.json_encode()


def _extended(batch: Batch, width: int) -> pl.Series:
    """Each line as it was written, with the new keys before its closing brace."""
    opened = batch.original.str.strip_suffix("}").str.strip_chars_end()
    return (opened + ",").replace("{,", "{") + _objects(batch.rows[:, width:]).str.strip_prefix("{")

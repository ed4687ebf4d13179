"""Between columns of one type, and the cells of a spreadsheet or of JSON, which each have their own."""

import json
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from types import NoneType
from typing import Any

import polars as pl

_DTYPES: dict[frozenset[type], Any] = {
    frozenset({bool}): pl.Boolean,
    frozenset({int}): pl.Int64,
    frozenset({float}): pl.Float64,
    frozenset({int, float}): pl.Float64,
    frozenset({date}): pl.Date,
    frozenset({datetime}): pl.Datetime,
    frozenset({date, datetime}): pl.Datetime,
    frozenset({time}): pl.Time,
}
EXACT_INTEGERS = 10**15  # a float holds every whole number below this, and a spreadsheet shows all its digits


def cell_types(values: Sequence[Any]) -> set[type]:
    """A very long whole number counts as text, so that it keeps its digits."""
    types = set(map(type, values)) - {NoneType}
    if int in types and any(type(value) is int and abs(value) >= EXACT_INTEGERS for value in values):
        types.add(str)
    return types


def typed_column(name: str, values: Sequence[Any], types: Iterable[type]) -> pl.Series:
    """Text, where no one type holds every cell."""
    if dtype := _DTYPES.get(frozenset(types)):
        return pl.Series(name, values, dtype, strict=False)
    return text_column(name, values)


def text_column(name: str, values: Iterable[Any]) -> pl.Series:
    return pl.Series(name, [value if type(value) is str else cell_text(value) for value in values], pl.String)


def cell_text(value: Any) -> str | None:
    match value:
        case None | str():
            return value
        case bool() | list() | dict():
            return json.dumps(value, ensure_ascii=False, default=cell_text)
        case bytes():
            return value.hex()
    return str(value)


def as_text(column: pl.Series) -> pl.Series:
    """Lists and structures become JSON, and bytes hexadecimal."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String)
    if column.dtype == pl.Datetime:
        return column.dt.to_string("%F %T%.f%:z" if getattr(column.dtype, "time_zone", None) else "%F %T%.f")
    if column.dtype == pl.Time:
        return column.dt.to_string("%T%.f")
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration, pl.Object, pl.Extension):
        return text_column(column.name, column.to_list())
    return column.cast(pl.String)

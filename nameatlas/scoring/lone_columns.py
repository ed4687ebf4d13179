"""Names that come without a table: a list, a Series or an array."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.known_headings import headed
from nameatlas.warehouse.errors import NameAtlasError


def as_table(people: Any, asked: PeopleColumns) -> tuple[Any, PeopleColumns]:
    """A table is left as it is. Lone names have no column of countries, so their `country` is the country itself."""
    if isinstance(people, str):
        raise TypeError("expected a table or a list of names: for one name, use nameatlas.lookup")
    if hasattr(type(people), "columns") or isinstance(people, Mapping) or not isinstance(people, Iterable):
        return people, asked
    table = _one_column(people)
    [heading] = map(str, table.columns)
    if not isinstance(asked.country, str | None):
        raise NameAtlasError("`country` is one country for all the names: for a country each, pass a table")
    asked = replace(asked, country="", default_country=asked.country or asked.default_country)
    if asked.names or headed([heading], "given", "family"):
        return table, asked
    return table, replace(asked, name=heading)


def _one_column(names: Any) -> Any:
    """A Series keeps its library, its name and its index."""
    if hasattr(names, "to_frame"):
        return names.to_frame("name" if names.name in (None, "") else names.name)
    cells = names.to_pylist() if hasattr(names, "to_pylist") else list(names)
    if any(isinstance(cell, Mapping | list | tuple) for cell in cells):
        raise TypeError("expected a list of names: make a DataFrame of rows that hold more")
    return pl.DataFrame({"name": [cell if isinstance(cell, str) else None for cell in cells]}, {"name": pl.String})

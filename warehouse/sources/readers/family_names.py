"""Lists of family names: a JSON array of names, or a table that ranks them by country."""

import json
from pathlib import Path

import polars as pl

from nameatlas.warehouse.formats.user_tables import find_column, read_user_table
from nameatlas.warehouse.sources.readers.values import numbers
from nameatlas.warehouse.sources.source import Source

_SPELLINGS = ("Localized Name", "Romanized Name")


def read_family_names(path: Path, source: Source) -> pl.DataFrame:
    return _array(path) if path.suffix == ".json" else _ranked(path)


def _array(path: Path) -> pl.DataFrame:
    try:
        names = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise ValueError(f"its JSON is damaged or cut short ({error})") from error
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError("its JSON is not a list of names")
    return pl.DataFrame({"name": names}, {"name": pl.String})


def _ranked(path: Path) -> pl.DataFrame:
    table = read_user_table(path, _SPELLINGS).rows
    country, rank = (table[find_column(table, heading)] for heading in ("Country", "Rank"))
    places = pl.DataFrame({"country": country, "rank": numbers(rank, pl.Int32, blanks=[""])})
    spellings = [places.with_columns(name=table[find_column(table, heading)]) for heading in _SPELLINGS]
    return pl.concat(spellings).drop_nulls("name")

"""A team's file of corrections. A row that could never be an answer is an error, not a row without effect."""

from pathlib import Path

import duckdb
import polars as pl

from nameatlas.warehouse.formats.reading import naming_the_file
from nameatlas.warehouse.formats.user_tables import columns_like, find_column, read_user_table
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sources.readers.values import refuse_values
from nameatlas.warehouse.sql import read_sql

_HEADINGS = {
    "name": ("name", "given name", "first name", "name key"),
    "country": ("country", "country code"),
    "maleness": ("maleness",),
    "note": ("note", "notes"),
}


def read_overrides(connection: duckdb.DuckDBPyConnection, file: Path) -> pl.DataFrame:
    """`connection` has the macros for keys and countries, with `_na_places`, `_na_words` and `_na_world_answers`."""
    table = read_user_table(file, [heading for usual in _HEADINGS.values() for heading in usual]).rows
    with naming_the_file(file):
        cells = pl.DataFrame({role: _column(table, role) for role in _HEADINGS})
        # Pasted pages repeat the header.
        cells = cells.filter(pl.col("maleness").str.to_lowercase() != "maleness").with_row_index("position")
        connection.register("cells", cells).register("country_ids", countries().select("country_id", "country_code"))
        rows = connection.sql(read_sql(__file__, "overrides.sql")).pl().with_columns(_scores(cells["maleness"]))
        refuse_values(cells["name"], ~rows["is_given_name"], "given names alone")
        refuse_values(cells["country"], rows["is_unknown"], "countries, or nothing for the world")
        key = ("name_key", "country_code")
        contradicts = rows.select(pl.col("maleness").n_unique().over(key) > 1).to_series()
        refuse_values(cells["name"], contradicts, "a name once for each country")
    return rows.unique(key, keep="first").sort(key, nulls_last=True)


def _column(table: pl.DataFrame, role: str) -> pl.Series:
    found = [column for heading in _HEADINGS[role] for column in columns_like(table, heading)]
    if role == "note" and not found:
        return pl.repeat("", len(table), eager=True)
    return table[found[0] if found else find_column(table, role)].fill_null("").str.strip_chars()


def _scores(text: pl.Series) -> pl.Series:
    """Nothing from 0 to 1 has thousands, so a comma is a decimal one."""
    number = text.str.strip_suffix("%").str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
    scores = (number / 100).zip_with(text.str.ends_with("%"), number)
    refuse_values(text, ~scores.is_between(0, 1).fill_null(False), "numbers from 0 (female) to 1 (male)")
    return scores.round(4)

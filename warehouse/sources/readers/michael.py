"""Jörg Michael's `nam_dict.txt`: fixed-width lines of a sex code, a name and one frequency digit for each country."""

import math
import tomllib
from pathlib import Path

import polars as pl

from nameatlas.warehouse.sources.readers.values import refuse_values, sexes
from nameatlas.warehouse.sources.source import Source

_CODES = {"M": "M", "?M": "M", "1M": "M", "F": "F", "?F": "F", "1F": "F", "?": "U"}
# `1M` and `1F` are "mostly" only as the second part of a name, as in José María. A first name is of that sex alone.
_MOSTLY_CODES, _MOSTLY = ("?M", "?F"), 0.8
_FIRST_COUNTRY = 30
# By the file's notes, 10 means from 2% of the population and each step doubles. This is the middle of each step.
_FREQUENCIES = {f"{step:X}": 0.02 * 2.0 ** (step - 10) * math.sqrt(2) for step in range(1, 14)}


def read_michael(path: Path, source: Source) -> pl.DataFrame:
    entries = _entries(path.read_text(encoding="utf-8-sig"))
    columns = tomllib.loads((Path(__file__).parent / "michael.toml").read_text(encoding="utf-8"))
    by_country = [
        entries.with_columns(
            country=pl.lit(country or None, pl.String),
            frequency=_frequency(index) * columns["coverage"].get(str(index), 1),
        ).drop_nulls("frequency")
        for index, countries in enumerate(columns["columns"])
        for country in countries.split(" ")
    ]
    commonest_first = pl.concat(by_country).drop("line").sort("frequency", descending=True, maintain_order=True)
    return commonest_first.unique(["name", "sex", "country"], keep="first").sort("name", "country", "sex")


def _entries(text: str) -> pl.DataFrame:
    # `=` lines pair nicknames, and a `+` after the name marks a line repeated for the sake of sorting.
    lines = pl.Series(
        "line", [line for line in text.splitlines() if line[:1] not in "#=" and line[29:30] != "+"], pl.String
    )
    refuse_values(lines, ~lines.str.strip_chars_end().str.ends_with("$"), "whole lines, which end in $")
    codes = lines.str.head(2).str.strip_chars().alias("sex")
    return pl.DataFrame([lines, sexes(codes, _CODES)]).with_columns(
        name=pl.col("line").str.slice(3, 26).str.strip_chars().str.replace_all("+", "-", literal=True),
        share=pl.when(codes.is_in(_MOSTLY_CODES)).then(_MOSTLY),
    )


def _frequency(column: int) -> pl.Expr:
    digit = pl.col("line").str.slice(_FIRST_COUNTRY + column, 1)
    return digit.replace_strict(_FREQUENCIES, default=None, return_dtype=pl.Float64)

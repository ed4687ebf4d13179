"""Reading a column of recorded sexes, without guessing what a code means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.cells import as_text
from nameatlas.warehouse.sql import read_values

# Up to this share of the rows may hold typing mistakes or people's own words. More is a code that we don't know.
_MOST_UNREAD = 0.05
_EXAMPLES = 5
_ADVICE = "say which value is which with --male and --female (male= and female= in Python)"


@dataclass(frozen=True)
class Truth:
    is_male: pl.Series  # NULL where a row is recorded as neither
    notes: list[str]


def read_truth(column: pl.Series, male: object = None, female: object = None) -> Truth:
    """`male` and `female` are the values that stand for each, where those are not words or usual letters."""
    cells = as_text(column).fill_null("")
    counts = dict(cells.alias("cell").value_counts().sort("cell").iter_rows())
    named = _named(male, female)
    usual = _usual_meanings(counts) | named
    meanings = {cell: usual[plain] for cell in counts if (plain := _plain(cell)) in usual}
    unread = Counter({cell: count for cell, count in counts.items() if cell not in meanings})
    sexes = set(meanings.values()) - {None}
    if unread and (len(sexes) < 2 or (not named and unread.total() > _MOST_UNREAD * len(cells))):
        raise NameAtlasError(f"can't tell what {_listed(unread)} in {column.name!r} may mean: {_ADVICE}")
    if not sexes:
        raise NameAtlasError(f"no row of {column.name!r} is recorded as male or female")
    is_male = cells.replace_strict(meanings, default=None, return_dtype=pl.Boolean)
    male_cells, female_cells, others = (
        Counter({cell: count for cell, count in counts.items() if meanings.get(cell) is sex})
        for sex in (True, False, None)
    )
    notes = [f"In {column.name!r}, male is {_listed(male_cells)}, and female is {_listed(female_cells)}."]
    if others:
        notes.append(f"Left out {others.total():,} of {len(cells):,} rows that are neither: {_listed(others)}.")
    return Truth(is_male, notes)


def _named(male: object, female: object) -> dict[str, bool | None]:
    if male is None and female is None:
        return {}
    if male is None or female is None or _plain(male) == _plain(female):
        raise NameAtlasError(f"male and female need a value each, and not the same: {_ADVICE}")
    return {_plain(male): True, _plain(female): False}


def _usual_meanings(counts: Mapping[str, int]) -> dict[str, bool | None]:
    """The words, and the code of letters that accounts for the most rows."""
    known: dict[str, Any] = read_values(__file__, "truth.toml")
    short = [(plain, count) for cell, count in counts.items() if len(plain := _plain(cell)) == 1]
    letters = max(map(_meanings, known["codes"]), key=lambda code: sum(count for cell, count in short if cell in code))
    return dict.fromkeys(known["neither"]) | _meanings(known) | letters


def _meanings(code: Mapping[str, list[str]]) -> dict[str, bool | None]:
    return {value: sex == "male" for sex in ("male", "female") for value in code[sex]}


def _plain(cell: object) -> str:
    """Without a last full stop, or the .0 that a whole number gains in a column with gaps."""
    return re.sub(r"\.0*$", "", " ".join(unicodedata.normalize("NFKC", str(cell)).casefold().split()))


def _listed(cells: Counter[str]) -> str:
    shown = ", ".join(repr(cell[:40]) for cell, _ in cells.most_common(_EXAMPLES))
    return (shown or "nothing") + " and others" * (len(cells) > _EXAMPLES)

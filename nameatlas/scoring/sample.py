"""What a table's columns hold, judged from some of its rows. Only the methods that say so ask the release."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import duckdb
import polars as pl

from nameatlas.warehouse.formats.cells import as_text
from nameatlas.warehouse.sql import cell_literal, read_sql

_ROWS, _CELL_CHARACTERS = 200, 200
_ASIDES = re.compile(r"\([^()]*(?:\)|$)|\[[^\[\]]*(?:\]|$)")
_NOT_IN_A_NAME = re.compile(r"[\d@_=]|://")
_ONLY_INITIALS = re.compile(r"[^,;]*[^\W\dA-Z],? (?:[A-Z][. -]*){1,3}(?:[,;]|$)")
# A word is a given name if this many people bear it, or if its log odds of being a family name are this low.
_GIVEN_NAME = {"fewest_bearers": 20, "surely_given": -4, "surely_family": 5}


class Holds(Enum):
    WHOLE_NAMES = auto()
    GIVEN_NAMES = auto()
    FAMILY_NAMES = auto()
    SOMETHING_ELSE = auto()


@dataclass(frozen=True)
class Likeness:
    """A column's likeness to names. Cities and months have given names among them too, but with weaker odds."""

    cells_with_a_given_name: float = 0
    given_words: float = 0
    family_odds: float = 0
    words: float = 0

    @property
    def holds(self) -> Holds:
        has_given_names, has_several_words = self.cells_with_a_given_name >= 0.6, self.words >= 1.7
        if has_given_names and has_several_words and self.given_words >= 0.25:
            return Holds.WHOLE_NAMES
        if has_given_names and not has_several_words and self.family_odds <= -1.5:
            return Holds.GIVEN_NAMES
        if not has_given_names and not has_several_words and self.family_odds >= 0.8:
            return Holds.FAMILY_NAMES
        return Holds.SOMETHING_ELSE


def spread_rows(height: int) -> pl.Series:
    """The positions of the rows to judge by."""
    return pl.Series(range(0, height, height // _ROWS + 1), dtype=pl.UInt32)


def mostly(facts: Iterable[object]) -> bool:
    """False where there are none."""
    truths = list(map(bool, facts))
    return sum(truths) > len(truths) / 2


def is_english(text: str) -> bool:
    return all(word in _english_words() for word in re.findall(r"[^\W\d_]+", text.lower()))


@cache
def _english_words() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary


class Sample:
    def __init__(
        self, connection: duckdb.DuckDBPyConnection, columns: Sequence[str], read: Callable[[str], pl.Series]
    ) -> None:
        """`read` gives a column's `spread_rows`."""
        self.columns, self._connection = columns, connection
        self._cells = cache(lambda column: _trimmed(read(column)))

    def filled(self, column: str) -> list[str]:
        return list(filter(None, self._cells(column)))

    def pairs(self, first: str, second: str) -> list[tuple[str, str]]:
        """In lower case, from the rows that have both."""
        rows = zip(self._cells(first), self._cells(second), strict=True)
        return [(one.casefold(), other.casefold()) for one, other in rows if one and other]

    def is_wordy(self, column: str) -> bool:
        """Whether it has no numbers, ids or addresses to speak of."""
        return mostly(not _NOT_IN_A_NAME.search(_ASIDES.sub("", cell)) for cell in self.filled(column))

    def is_mostly_filled(self, column: str) -> bool:
        return mostly(self._cells(column))

    def is_varied(self, column: str) -> bool:
        return len(set(cells := self.filled(column))) > len(cells) / 2

    def has_several_words(self, column: str) -> bool:
        """Initials don't count."""
        return mostly(" " in _as_name(cell) for cell in self.filled(column))

    def likenesses(self, columns: Iterable[str]) -> dict[str, Likeness]:
        """Asks the release."""
        return self.likenesses_of({column: self.filled(column) for column in columns})

    def likenesses_of(self, lists: Mapping[str, Sequence[str]]) -> dict[str, Likeness]:
        """Asks the release."""
        keys, names = list(lists), [{_as_name(cell) for cell in cells} - {""} for cells in lists.values()]
        found = dict.fromkeys(keys, Likeness())
        if rows := [f"({number}, {cell_literal(name)})" for number, some in enumerate(names) for name in some]:
            self._connection.execute(
                f"CREATE OR REPLACE TEMP TABLE _na_sample AS FROM (VALUES {', '.join(rows)}) AS _na_rows(heading, cell)"
            )
            self._provide_word_uses()
            query = read_sql(__file__, "sample.sql", _GIVEN_NAME)
            for number, count, *means in self._connection.execute(query).fetchall():
                found[keys[number]] = Likeness(count / len(set(lists[keys[number]])), *means)
        return found

    def _provide_word_uses(self) -> None:
        try:
            self._connection.execute("WITH _na_none(word) AS (SELECT '') FROM _na_word_uses('_na_none') LIMIT 0")
        except duckdb.CatalogException:
            self._connection.execute(read_sql(__file__, "word_uses.sql"))

    def unknown_countries(self, values: Iterable[str]) -> dict[str, bool]:
        """Asks the release whether each is unknown. Marks for no country are left out, as is all by an old release."""
        rows = ", ".join(f"({cell_literal(value)})" for value in values)
        query = (
            f"WITH _na_sample(country) AS (VALUES {rows}) SELECT country, is_unknown "
            "FROM _na_countries('_na_sample') WHERE is_unknown OR country_id IS NOT NULL"
        )
        with suppress(duckdb.CatalogException):
            return dict(self._connection.execute(query).fetchall())
        return {}


def _trimmed(column: pl.Series) -> list[str]:
    return [(cell or "")[:_CELL_CHARACTERS].strip() for cell in as_text(column.alias("cell")).to_list()]


def _as_name(cell: str) -> str:
    """Without any ids in brackets. Empty for what can't be a name that has a given name in it."""
    name = _ASIDES.sub("", cell).strip()
    return "" if _NOT_IN_A_NAME.search(name) or _ONLY_INITIALS.match(name) else name

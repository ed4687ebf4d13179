"""Counting what got no score, and refusing a share that would rest on too little."""

from collections import Counter
from collections.abc import Iterable, Iterator

import polars as pl

from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.sample import Holds, Sample, is_english, mostly
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.cells import as_text

_EXAMPLES = 5
_WELL_KNOWN_BEARERS = 1000
_FEWEST_CELLS_TO_JUDGE = 3
_SPLIT = "For one row for each person, use --split (split=True in Python)."


class Tally:
    def __init__(self, columns: PeopleColumns) -> None:
        self.rows = self.scored = self._well_known = self._ordered = self._family_first = 0
        self._columns = columns
        self._reasons, self._unknown_countries, self._unknown_years = Counter[str](), Counter[str](), Counter[str]()
        self._us_states: set[str] = set()

    def add(self, rows: pl.DataFrame, found: pl.DataFrame) -> None:
        """A batch, with its scores."""
        self.rows += len(found)
        self.scored += found["maleness"].count()
        self._well_known += int((found["evidence_count"] >= _WELL_KNOWN_BEARERS).sum())
        self._ordered += found["family_first"].count()
        self._family_first += int(found["family_first"].sum())
        reasons = found["reason"].filter(found["maleness"].is_null()).fill_null("no reason")
        # What was ignored comes after the cause.
        self._reasons += _counts(reasons.str.replace(";.*", ""))
        if year := self._columns.birth_year:
            self._unknown_years += _counts(as_text(rows[year].filter(_has_reason(found, "birth year"))))
        if self._columns.country:
            self._add_countries(rows.select(self._columns.country, *self._columns.other_countries), found)

    def _add_countries(self, written: pl.DataFrame, found: pl.DataFrame) -> None:
        self._unknown_countries += _counts(self._countries(written.filter(_has_reason(found, "unknown country"))))
        as_us = self._countries(written.filter(found["country_code"] == "US").unique()).str.to_uppercase()
        self._us_states.update(code for code in as_us if len(code) == 2 and code != "US")

    def _countries(self, rows: pl.DataFrame) -> pl.Series:
        return self._columns.countries(rows).str.strip_chars()

    def notes(self) -> Iterator[str]:
        if self._ordered:
            yield self._order()
        if self._us_states:
            yield f"The country column looks like US states, so {_examples(sorted(self._us_states))} counted as the US."
        for what, values in (
            ("Unknown country", self._unknown_countries),
            ("Unusable birth year", self._unknown_years),
        ):
            if values:
                examples = _examples(value for value, _ in _commonest(values))
                yield f"{what} ignored in {values.total():,} of {self.rows:,} rows: {examples}."
        if self.scored < self.rows:
            yield self._unscored()

    def _order(self) -> str:
        share = self._family_first / self._ordered
        leading, share = ("family", share) if share > 0.5 else ("given", 1 - share)
        advice = " If that is wrong, use --order." if self._columns.order == "auto" else ""
        return f"Read the {leading} name first in {share:.0%} of rows with both names.{advice}"

    def _unscored(self) -> str:
        reasons = ", ".join(f"{reason} ({count:,})" for reason, count in _commonest(self._reasons))
        advice = f" {_SPLIT}" if "several people" in self._reasons else ""
        return f"No usable name in {self.rows - self.scored:,} of {self.rows:,} rows: {reasons}.{advice}"

    def require_people(self, sample: Sample, column: str) -> None:
        """A share needs most rows scored, and a model will score any word as if it were a name."""
        if self.scored < self.rows / 2:
            raise NameAtlasError(f"too few rows of {column!r} have a score for a share of women. {self._unscored()}")
        if self._well_known > self.scored / 2:
            return
        if what := _other_than_people(sample, column):
            raise NameAtlasError(
                f"{column!r} holds {what}, such as {_examples(dict.fromkeys(sample.filled(column)))}, so it has no "
                "share of women: choose the people's names with --name or --given (name= or given= in Python)"
            )


def _other_than_people(sample: Sample, column: str) -> str | None:
    """Names that the release doesn't know are not enough: it knows few Thai ones."""
    cells = sample.filled(column)
    if len(cells) < _FEWEST_CELLS_TO_JUDGE:
        return None
    likeness = sample.likenesses([column])[column]
    if likeness.cells_with_a_given_name > 0.5:
        return None
    if mostly(map(is_english, cells)):
        return "words that are not given names"
    return "family names" if likeness.holds is Holds.FAMILY_NAMES else None


def _has_reason(found: pl.DataFrame, words: str) -> pl.Series:
    return found["reason"].str.contains(words, literal=True)


def _counts(values: pl.Series) -> Counter[str]:
    return Counter(dict(values.alias("value").value_counts().iter_rows()))


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _examples(values: Iterable[str]) -> str:
    values = list(values)
    return ", ".join(repr(value[:40]) for value in values[:_EXAMPLES]) + " and others" * (len(values) > _EXAMPLES)

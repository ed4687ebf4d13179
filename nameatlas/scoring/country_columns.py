"""Finding the columns that hold people's countries."""

import re
from collections.abc import Sequence
from itertools import combinations

from nameatlas.scoring.known_headings import headed, matching
from nameatlas.scoring.sample import Sample, mostly
from nameatlas.warehouse.formats.headings import plain_heading

# Codes in lower case are more often languages.
_COULD_BE_A_COUNTRY = re.compile(r"(?![a-z]{2,3}$)(?:[^\W\d_]|[ .,'&()-]){2,45}")
# Under a heading that says nothing, a few values could match by chance: NO, or the NA of a missing value.
_FEWEST_CODES, _LEAST_KNOWN_SHARE = 3, 0.8
_SHORTEST_QUALIFIER = 4
_MOST_COLUMNS_JUDGED = 30


def country_columns(sample: Sample, free: Sequence[str], name: str) -> tuple[list[str], list[str]]:
    """The columns to use, each for the rows that those before it leave empty; or else those that are equally likely."""
    if plain := headed(free, "country"):
        return plain, []
    excluded = set(matching(free, "not_the_person"))
    free = [column for column in free if column not in excluded]
    qualified = [
        each for each in matching(free, "qualified_country") if sample.is_wordy(each) or not sample.filled(each)
    ]
    found = qualified[:_MOST_COLUMNS_JUDGED] or _by_contents(sample, free)
    if not any(mostly(one != other for one, other in sample.pairs(*both)) for both in combinations(found, 2)):
        return found, []
    # As with winner_country and loser_country, beside loser_name.
    fellows = [each for each in found if _qualifier(each) == _qualifier(name)]
    return (fellows, []) if len(fellows) == 1 else ([], found)


def _qualifier(heading: str) -> str:
    return plain_heading(heading)[:_SHORTEST_QUALIFIER]


def _by_contents(sample: Sample, free: Sequence[str]) -> list[str]:
    candidates = [each for each in free if mostly(map(_COULD_BE_A_COUNTRY.fullmatch, sample.filled(each)))]
    return [column for column in candidates[:_MOST_COLUMNS_JUDGED] if holds_countries(sample, column)]


def holds_countries(sample: Sample, column: str) -> bool:
    values = set(sample.filled(column))
    if len(values) < _FEWEST_CODES and all(len(value) <= 3 and value.isascii() for value in values):
        return False
    known = [value for value, is_unknown in sample.unknown_countries(values).items() if not is_unknown]
    return len(known) >= _LEAST_KNOWN_SHARE * len(values)

"""Finding the header among a file's first rows, and a column by its heading."""

import re
from collections.abc import Sequence
from functools import cache

HEADER_SEARCH_ROWS = 50
_LISTED_COLUMNS = 40

Row = Sequence[str | None]


def header_index(rows: Sequence[Row], wanted: Sequence[str]) -> int:
    """Where no row has a wanted heading, the first row of several cells, or else the first with any."""
    ranks = [(wanted_count(row, wanted), min(2, sum(bool(cell and cell.strip()) for cell in row))) for row in rows]
    return ranks.index(max(ranks))


def wanted_count(row: Row, wanted: Sequence[str]) -> int:
    return sum(bool(heading and _pattern(*wanted).fullmatch(heading)) for heading in {_plain(cell) for cell in row})


def headings_like(headings: Sequence[str], wanted: str) -> list[str]:
    """Case, spaces and joining marks don't matter, and `*` stands for any text. An exact match comes first."""
    alike = [each for each in headings if each == wanted or wanted_count([each], [wanted])]
    return sorted(alike, key=lambda each: each != wanted)


def find_heading(headings: Sequence[str], wanted: str) -> str:
    if found := headings_like(headings, wanted):
        return found[0]
    raise ValueError(f"it has no column {wanted!r}, only {listed(headings)}")


def listed(headings: Sequence[str]) -> str:
    more = f" and {len(headings) - _LISTED_COLUMNS:,} more" if len(headings) > _LISTED_COLUMNS else ""
    return ", ".join(repr(heading[:80]) for heading in headings[:_LISTED_COLUMNS]) + more


def _plain(heading: str | None) -> str:
    return re.sub(r"[\s_.:\-\u200b\ufeff]", "", heading or "").casefold()


@cache
def _pattern(*wanted: str) -> re.Pattern[str]:
    return re.compile("|".join(re.escape(_plain(each)).replace(r"\*", ".*") for each in wanted))

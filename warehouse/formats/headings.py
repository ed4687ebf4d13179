"""Finding the header among a file's first rows, and a column by its heading."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

HEADER_SEARCH_ROWS = 50
_LISTED_COLUMNS = 40
_LONGEST_HEADING = 200
# Spaces, joining marks and accents.
_IGNORED = re.compile(r"[\s_.:\-\u200b\ufeff\u0300-\u036f]")

Row = Sequence[str | None]


def header_index(rows: Sequence[Row], wanted: Sequence[str]) -> int:
    """The `best_header_match`, unless that is a row of data with a cell such as "author" or "country"."""
    filled, best = list(map(_filled, rows)), best_header_match(rows, wanted)
    # A header may leave its first cell empty, above the rows' numbers.
    widths = [count + (count > 1 and not row[0]) for count, row in zip(filled, rows, strict=True)]
    top = next((at for at in range(best) if widths[at] >= filled[best] and not _is_a_detail(rows[at])), best)
    is_all_headings = wanted_count(rows[best], wanted) == filled[best] >= filled[top]
    starts_a_block = 0 < best < len(rows) - 1 and not filled[best - 1] and filled[best + 1]
    return best if is_all_headings or starts_a_block else top


def best_header_match(rows: Sequence[Row], wanted: Sequence[str]) -> int:
    """The first row with the most wanted headings. Among equals, one that spans the table comes before a title."""
    filled = list(map(_filled, rows))
    most_of_the_width = max(filled) * 2 / 3
    ranks = [(wanted_count(row, wanted), count > most_of_the_width) for row, count in zip(rows, filled, strict=True)]
    return ranks.index(max(ranks))


def _is_a_detail(row: Row) -> bool:
    """Such as the date of an export, after its label."""
    label, *values = [cell.strip() for cell in row if cell and cell.strip()] or [""]
    return label.endswith(":") or (len(values) == 1 and values[0][0].isdigit())


def _filled(row: Row) -> int:
    return sum(bool(cell and cell.strip()) for cell in row)


def wanted_count(row: Row, wanted: Sequence[str]) -> int:
    exact, pattern = _matchers(tuple(wanted))
    headings = {plain_heading(cell) for cell in row if cell} - {""}
    return sum(heading in exact or bool(pattern.fullmatch(heading)) for heading in headings)


def headings_like(headings: Sequence[str], wanted: str) -> list[str]:
    """Case, accents, spaces and joining marks don't matter, and `*` stands for any text. An exact match comes first."""
    alike = [each for each in headings if each == wanted or wanted_count([each], [wanted])]
    return sorted(alike, key=lambda each: each != wanted)


def find_heading(headings: Sequence[str], wanted: str) -> str:
    if found := headings_like(headings, wanted):
        return found[0]
    raise ValueError(f"it has no column {wanted!r}, only {listed(headings)}")


def listed(headings: Sequence[str]) -> str:
    more = f" and {len(headings) - _LISTED_COLUMNS:,} more" if len(headings) > _LISTED_COLUMNS else ""
    return ", ".join(repr(heading[:80]) for heading in headings[:_LISTED_COLUMNS]) + more


def plain_heading(heading: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", heading[:_LONGEST_HEADING].casefold()))


@cache
def _matchers(wanted: tuple[str, ...]) -> tuple[set[str], re.Pattern[str]]:
    """Only the headings with a `*` become a pattern, which is slow to compile."""
    plain = set(map(plain_heading, wanted))
    return plain, re.compile("|".join(re.escape(each).replace(r"\*", ".*") for each in plain if "*" in each))

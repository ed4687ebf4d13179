"""The columns whose headings say what they hold."""

from collections.abc import Iterable, Sequence

from nameatlas.warehouse.formats.headings import plain_heading, wanted_count
from nameatlas.warehouse.names.headings import HEADINGS

_PLAIN = {kind: list(map(plain_heading, headings)) for kind, headings in HEADINGS.items()}


def usual_headings(*kinds: str) -> list[str]:
    return [heading for kind in kinds for heading in _PLAIN[kind]]


def headed(columns: Iterable[str], *kinds: str, qualifier: tuple[str, str] = ("", "")) -> list[str]:
    """The likeliest first. With a qualifier, those that have its words before and after come before the bare ones."""
    by_heading: dict[str, list[str]] = {}
    for column in columns:
        by_heading.setdefault(plain_heading(column), []).append(column)
    usual = usual_headings(*kinds)
    wanted = dict.fromkeys([*(heading.join(qualifier) for heading in usual), *usual])
    return [column for heading in wanted for column in by_heading.get(heading, ())]


def matching(columns: Iterable[str], kind: str) -> list[str]:
    """For the kinds whose headings have a `*`."""
    return [column for column in columns if wanted_count([column], _PLAIN[kind])]


def qualified_given_names(columns: Sequence[str]) -> dict[str, tuple[str, str]]:
    """Columns such as "Contact first name", each with what its heading has before and after."""
    parts = (
        (column, plain_heading(column).partition(word)) for column in columns for word in _PLAIN["qualified_given"]
    )
    return {column: (before, after) for column, (before, word, after) in parts if word}

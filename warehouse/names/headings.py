"""The usual headings of a table of people, which Python and the release's SQL both go by."""

import re
import tomllib
import unicodedata
from pathlib import Path

HEADINGS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("headings.toml").read_text(encoding="utf-8"))

_KINDS_IN_SQL = {
    "name": ("full_name", "name"),
    "given": ("given",),
    "middle": ("middle",),
    "family": ("family", "family_beside_given"),
    "title": ("title",),
    "country": ("country",),
    "birth_year": ("birth_year",),
    "name_order": ("name_order",),
}


def heading_patterns() -> dict[str, str]:
    """For each column that scoring reads, a regular expression of its headings, with accents or without."""
    return {
        f"{column}_headings": "|".join(_pattern(heading) for kind in kinds for heading in HEADINGS[kind])
        for column, kinds in _KINDS_IN_SQL.items()
    }


def _pattern(heading: str) -> str:
    def either(letter: str) -> str:
        plain = unicodedata.normalize("NFD", letter)[0]
        return f"[{letter}{plain}]" if plain.isascii() and plain != letter else letter

    return "[ _.-]*".join("".join(map(either, word)) for word in re.split("[ _.-]", heading))

"""The words of a full name that are not names: titles, suffixes, particles and markers of sex."""

import tomllib
from pathlib import Path

import polars as pl
from nameparser import Lexicon

from nameatlas.warehouse.names.corrections import PLACEHOLDERS
from nameatlas.warehouse.names.countries import countries

_MARKERS = tomllib.loads((Path(__file__).parent / "markers.toml").read_text(encoding="utf-8"))
# nameparser's kinds, by the role that they play here. Its occupations ("baker", "critic") would swallow real names.
_KINDS = {
    "title": ("salutation", "academic", "religious", "military", "style", "office"),
    "follower": ("generation", "courtesy", "agnomen", "honorific", "professional_honorific"),
    "credential": ("credential",),
    "particle": ("preposition", "article"),
}
_MARKER_ROLES = {"titles": "title", "prefixes": "prefix", "links": "link", "followers": "follower"}


def listed_words() -> pl.DataFrame:
    """`word`, `role`, `marker` (log odds of male) and `certain`, where no count of bearers may overrule it."""
    lexicon = Lexicon.default()
    rows = [
        (word, role, 0.0, False)
        for role, kinds in _KINDS.items()
        for kind in kinds
        for word in lexicon.words(kind=kind)
    ]
    rows += [(word, "placeholder", 0.0, True) for word in PLACEHOLDERS]
    # No role, but a cell that starts so must be checked against the placeholders.
    rows += [(phrase.split()[0], "", 0.0, False) for phrase in PLACEHOLDERS if " " in phrase]
    rows += [
        (word, role, float(weight), True)
        for section, role in _MARKER_ROLES.items()
        for weight, words in _MARKERS[section].items()
        for word in words.split()
    ]
    return pl.DataFrame(rows, ["word", "role", "marker", "certain"], orient="row")


def family_endings() -> pl.DataFrame:
    """`ending`, `culture` (empty where it is unknown) and `weight`."""
    cultures = ["", *countries()["culture"].unique()]
    rows = [
        (ending, culture, float(weight))
        for group in _MARKERS["endings"]
        for culture in cultures
        if culture not in group.get("except", "").split()
        if (weight := group["weight"] if culture in group["cultures"].split() else group.get("elsewhere"))
        for ending in group["words"].split()
    ]
    return pl.DataFrame(rows, ["ending", "culture", "weight"], orient="row")


def listed_homes() -> pl.DataFrame:
    rows = [(word, code) for code, words in _MARKERS["homes"].items() for word in words.split()]
    return pl.DataFrame(rows, ["word", "country_code"], orient="row")

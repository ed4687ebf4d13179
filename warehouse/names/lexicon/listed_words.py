"""The words of a cell that are not names: from nameparser, cleanco, an English dictionary and `words.toml`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from cleanco.termdata import terms_by_country, terms_by_type
from nameparser import Lexicon
from spellchecker import SpellChecker

from nameatlas.warehouse.names.corrections import PLACEHOLDERS, SUMMARY_LABELS

_OWN_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_NAMEPARSER_KINDS = {
    "title": ("salutation", "academic", "religious", "military", "style", "office", "nobility"),
    "suffix": ("generation", "courtesy", "honorific", "professional_honorific"),
    "particle": ("preposition", "article"),
    "degree": ("credential",),
    "job": ("occupation", "office", "modifier"),
}
# A word of these roles is taken out of the name.
_DROPPED = ("title", "title or name", "closing title", "prefix", "middle sign", "suffix", "degree", "particle")
_LEAST_DICTIONARY_USES = 200
_SHORTEST_DICTIONARY_WORD = 5


def listed_words() -> pl.DataFrame:
    """`word`, `role`, `weight`, its `replacement`, and `is_certain` where no count of bearers may overrule it."""
    rows = [(*row, True) for row in _own_words()] + [(*row, False) for row in _library_words()]
    words = pl.DataFrame(rows, ["word", "role", "weight", "is_certain"], orient="row")
    spelt_out = pl.col("word").replace_strict(_OWN_WORDS["abbreviations"], default=None)
    role = pl.col("role")
    return words.with_columns(
        replacement=pl.when(role.is_in(_DROPPED)).then(pl.lit("")).when(role == "abbreviation").then(spelt_out)
    )


def _own_words() -> Iterator[tuple[str, str, float]]:
    yield from ((cell.split()[0], "placeholder start", 0.0) for cell in (*PLACEHOLDERS, *SUMMARY_LABELS))
    for role, entries in _OWN_WORDS.items():
        if role == "abbreviations":
            yield from ((word, "abbreviation", 0.0) for word in entries)
        else:
            yield from ((word, role, float(weight)) for weight, words in entries.items() for word in words.split())


def _library_words() -> Iterator[tuple[str, str, float]]:
    for role, kinds in _NAMEPARSER_KINDS.items():
        yield from ((word, role, 0.0) for kind in kinds for word in Lexicon.default().words(kind=kind))
    for terms in (*terms_by_type.values(), *terms_by_country.values()):
        yield from ((term.split()[-1], "legal form", 1.0) for term in terms)
    for word, uses in SpellChecker().word_frequency.items():
        if uses >= _LEAST_DICTIONARY_USES and len(word) >= _SHORTEST_DICTIONARY_WORD and word.isalpha():
            yield word, "dictionary word", 0.5

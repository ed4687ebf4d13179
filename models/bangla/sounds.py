"""Keys on which a name in Bangla script meets its Latin spellings: ফারুক, Faruk and Farooq."""

from functools import reduce
from string import ascii_lowercase

import polars as pl

from nameatlas.warehouse.evidence.folds import romanised

BANGLA = r"\p{Bengali}"

_CONSONANT = "[ক-হ]\u09bc?"
# How the script is read, where that differs from letter by letter. U+09BC is the dot under য় and ড়.
# The last rules put in the vowel that is left unwritten after a bare consonant.
_READING = (
    ("ওয\u09bcা?|ওা", "ব্আ"),
    ("্যা", "া"),
    ("্য", "্ই"),
    ("য([^\u09bc]|$)", "জ${1}"),
    ("[ডঢ]\u09bc", "র"),
    ("ক্ষ", "ক্খ"),
    ("[ঋৃ]", "্রি"),
    ("[ংঙ]", "ন্গ্"),
    ("ঁ", ""),
    ("ছ", "স"),
    (f"(্{_CONSONANT})$", "${1}ো"),
    (f"({_CONSONANT})([ক-হ])", "${1}া${2}"),
    (f"({_CONSONANT})([ক-হ])", "${1}া${2}"),  # matches don't overlap, so a run of consonants needs two passes
)
# What Latin spellings of one name disagree on.
_EVENING = (
    ("[^a-z]", ""),
    ("ee|y", "i"),
    ("oo|ou", "u"),
    ("ph", "f"),
    ("q", "k"),
    ("x", "ks"),
    ("z", "j"),
    ("[vw]", "b"),
    ("([bcdgjkrst])h+", "${1}"),
    ("ah$", "a"),
    ("o(.)", "a${1}"),
)
_DOUBLED = {letter * 2: letter for letter in ascii_lowercase}


def _rewritten(text: pl.Expr, rules: tuple[tuple[str, str], ...]) -> pl.Expr:
    return reduce(lambda done, rule: done.str.replace_all(*rule), rules, text)


def latin_sound(word: pl.Expr) -> pl.Expr:
    return _rewritten(word, _EVENING).str.replace_many(_DOUBLED)


def bangla_sound(word: pl.Expr) -> pl.Expr:
    return latin_sound(romanised(_rewritten(word, _READING)))


def outline(sound: pl.Expr) -> pl.Expr:
    """A looser key, without the inner a: only a speaker knows where the unwritten vowel is silent."""
    return sound.str.replace_all("e", "i").str.replace_all(r"\Ba\B", "")

"""Character maps for the normalisation, since DuckDB has neither NFKC nor a way to take the bar off ł."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from anyascii import anyascii

_FULL_AND_HALF_WIDTH = range(0xFF01, 0xFFA0)
_ARABIC_PRESENTATION = (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5))
_LATIN = (*range(0xDF, 0x180), 0x259, 0x25B, 0x254, 0x253, 0x257, 0x199)
_KATAKANA = range(0x30A1, 0x30F7)
_KANA_OFFSET = 0x60
_INDIC = (*range(0x900, 0x980), *range(0xA00, 0xE00))  # all but Bangla, which has a model of its own
_SCARCE_SCRIPTS = (
    *range(0x561, 0x588),
    *range(0x10D0, 0x10F1),
    *range(0x1200, 0x1358),
    *_INDIC,
)  # Armenian, Georgian, Ethiopic


def _one_to_one(code_points: Iterable[int], convert: Callable[[str], str]) -> tuple[str, str]:
    pairs = [(chr(point), convert(chr(point))) for point in code_points]
    changed = [(old, new) for old, new in pairs if len(new) == 1 and new != old]
    return "".join(old for old, _ in changed), "".join(new for _, new in changed)


def character_maps() -> dict[str, str]:
    forms, letters = _one_to_one(
        (*_FULL_AND_HALF_WIDTH, *_ARABIC_PRESENTATION), lambda form: unicodedata.normalize("NFKC", form)
    )
    barred, unbarred = _one_to_one(
        (point for point in _LATIN if chr(point).islower() and not unicodedata.decomposition(chr(point))), anyascii
    )
    katakana, hiragana = _one_to_one(_KATAKANA, lambda kana: chr(ord(kana) - _KANA_OFFSET))
    return {
        "compatibility_forms": forms,
        "compatibility_letters": letters,
        "barred_letters": barred,
        "unbarred_letters": unbarred,
        "katakana": katakana,
        "hiragana": hiragana,
    }


def romanisation_map() -> dict[str, str]:
    """The letters of the scripts in which few names are known, and their Latin spellings, each padded to four.

    An Indic consonant carries an `a` unless a sign follows that replaces it, which is marked by `<`.
    """
    spellings = {}
    for letter in map(chr, _SCARCE_SCRIPTS):
        name, latin = unicodedata.name(letter, ""), re.sub("[^a-z]", "", anyascii(letter).lower())
        if ord(letter) in _INDIC and re.search("VOWEL SIGN|VIRAMA|AL-LAKUNA", name):
            latin = f"<{latin}"
        elif ord(letter) in _INDIC and "LETTER" in name and "CHILLU" not in name and latin[-1:] not in "aeiou":
            latin += "a"
        if name and len(latin) <= 4:
            spellings[letter] = latin.ljust(4)
    return {"scarce_letters": "".join(spellings), "scarce_spellings": "".join(spellings.values())}

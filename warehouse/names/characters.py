"""Character maps for the normalisation, since DuckDB has neither NFKC nor a way to take the bar off ł."""

import unicodedata
from collections.abc import Callable, Iterable

from anyascii import anyascii

_FULL_AND_HALF_WIDTH = range(0xFF01, 0xFFA0)
_ARABIC_PRESENTATION = (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5))
_LATIN = (*range(0xDF, 0x180), 0x259, 0x25B, 0x254, 0x253, 0x257, 0x199)
_KATAKANA = range(0x30A1, 0x30F7)
_KANA_OFFSET = 0x60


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

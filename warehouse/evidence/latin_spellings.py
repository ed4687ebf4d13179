"""The ways in which a name gets written in Latin letters, each with a rough share of its bearers.

Passports follow habit more than any standard: 영 is Yeong officially, and Young nearly always.
"""

import re
from collections.abc import Iterable
from functools import cache

from anyascii import anyascii
from pypinyin import Style, lazy_pinyin

Spellings = dict[str, float]

_LEAST_SHARE = 0.02
# Hangul's letters in Unicode order, with the usual spellings of each.
_INITIALS = "g/k kk n d tt r/l m b pp s ss _ j jj ch k t p h".replace("_", "").split(" ")
_VOWELS = "a ae ya yae eo/u e yeo/yu/you ye o wa wae oe yo u/oo wo we wi yu/yoo eu ee/ui i".split(" ")  # noqa: SIM905
_FINALS = "_ k k k n n n t l k m l l l p l m p p t t ng t t k t p t".replace("_", "").split(" ")
_KOREAN_HABITS = {"u": "woo/u", "oo": "woo", "a": "a/ah", "o": "o/oh", "ee": "eui", "si": "si/shi", "sin": "shin/sin"}
_HANGUL_START = 0xAC00
# Vowels that Thai writes before the consonant that they follow, and the silent letter marked by a thanthakhat.
_THAI_RESPELLINGS = (
    (".[ิุ]?์|[่-๋็]", ""),
    ("ห([งญนมยรลว])", r"\1"),
    ("เ(.[รลว]?)ีย", r"\1ia"),
    ("เ(.[รลว]?)ือ", r"\1ua"),
    ("เ(.[รล]?)า", r"\1ao"),
    ("เ(.[รล]?)ิ", r"\1oe"),
    ("([เแโใไ])([กขคตปพผ][รล]|.)", r"\2\1"),
    ("รร(?=[ก-ฮ])", "a"),
    ("พร$", "porn"),
    ("(?<=[ก-ฮ])ร$", "orn"),
    ("^อ(?=[ก-ฮ])", "a"),
    ("อ(?=[ะ-ูเ-ไ])", ""),
    ("(?<=[าั])ย(?![ะ-ูเ-ไ])", "i"),
    ("([ก-ฬฮ])(?=[ก-ฬฮ]$)", r"\1o"),
    ("(?<=[ัิุ])([ชฐฒตถทธศษส])(?!\\1)(?=[ก-ภมว-ฬ][ะ-ูo])", r"\1a"),
    ("[ญณรลฬ]$", "n"),
    ("[จชฎฏฐฒดตถทธศษส]$", "t"),
    ("^([ก-ฬฮ])(?=[ก-ภมยศ-ฬ])", r"\1a"),
)


def _evenly(choices: str) -> Spellings:
    options = choices.split("/")
    return {option: 1 / len(options) for option in options}


def _joined(parts: Iterable[Spellings]) -> Spellings:
    wholes = {"": 1.0}
    for part in parts:
        longer: Spellings = {}
        for start, share in wholes.items():
            for ending, ending_share in part.items():
                longer[start + ending] = longer.get(start + ending, 0) + share * ending_share
        wholes = {spelling: share for spelling, share in longer.items() if share >= _LEAST_SHARE}
    return wholes


@cache
def _korean_syllable(syllable: str) -> Spellings:
    initial, rest = divmod(ord(syllable) - _HANGUL_START, len(_VOWELS) * len(_FINALS))
    vowel, final = divmod(rest, len(_FINALS))
    regular = _joined(map(_evenly, (_INITIALS[initial], _VOWELS[vowel], _FINALS[final])))
    return _evenly("/".join(_KOREAN_HABITS.get(spelling, spelling) for spelling in regular))


def korean(name: str) -> Spellings:
    return _joined(map(_korean_syllable, name))


@cache
def _syllable(character: str, style: Style) -> str:
    return re.sub("[^a-z]", "", anyascii(lazy_pinyin(character, style)[0]).replace("v", "u"))


def pinyin(name: str) -> Spellings:
    return {"".join(_syllable(character, Style.NORMAL) for character in name): 1.0}


def taiwanese(name: str) -> Spellings:
    wade_giles = "".join(_syllable(character, Style.WADEGILES) for character in name)
    return dict.fromkeys(pinyin(name), 0.2) | {wade_giles: 0.8}


def japanese(romaji: str) -> Spellings:
    """Long vowels are usually left unmarked: Ryouta is Ryota."""
    return {re.sub("(?<=[ou])u|(?<=o)o|(?<=o)h(?![aeiouy])", "", romaji): 1.0}


def thai(name: str) -> Spellings:
    for pattern, replacement in _THAI_RESPELLINGS:
        name = re.sub(pattern, replacement, name)
    official = anyascii(name).lower()
    return dict.fromkeys((official, re.sub("(?<=[ptk])h", "", official)), 0.5)


def cyrillic(name: str) -> Spellings:
    letters = anyascii(name).lower()
    passport = re.sub("(?<=[aeio])y$|y(?=[au])", "i", letters.replace("'", "")).replace("ks", "x")
    return dict.fromkeys((letters.replace("'", ""), passport), 0.5)

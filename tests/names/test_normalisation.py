import unicodedata

import pycountry
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nameatlas.warehouse.evidence import latin_spellings as spellings
from nameatlas.warehouse.names.countries import countries, country_aliases
from nameatlas.warehouse.names.normalisation import engine

LETTERS = "abcxyzéñøłșžßıαβγςабвёйअमित민준秀英さくサクمحدשה"
NAMES = st.lists(st.text(LETTERS, min_size=1, max_size=8), min_size=1, max_size=3).map(" ".join)
quick = settings(max_examples=100, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def keys():
    with engine() as connection:
        yield lambda text: connection.execute("SELECT k, folded_key(k) FROM (SELECT name_key(?) k)", [text]).fetchall()[
            0
        ]


@pytest.mark.parametrize(
    ("text", "exact", "folded"),
    [
        ("  MARY\u00a0 Ann\t", "mary ann", "maryann"),
        ("Jose\u0301", "josé", "jose"),
        ("ŁUKASZ", "łukasz", "lukasz"),
        ("İBRAHİM", "ibrahim", "ibrahim"),
        ("Işıl", "işil", "isil"),
        ("Anne \u2011 Sophie", "anne-sophie", "annesophie"),
        ("D’Andre", "d'andre", "dandre"),
        ("Lau\u200bra\ufeff", "laura", "laura"),
        ("ＭＡＲＹ", "mary", "mary"),
        ("Þóræ", "þóræ", "thorae"),
        ("ΓΕΩΡΓΙΟΣ", "γεωργιος", "γεωργιος"),
        ("Γεώργιος", "γεώργιος", "γεωργιος"),
        ("مُحَمَّد", "مُحَمَّد", "محمد"),
        ("Пётр", "пётр", "петр"),
        ("サクラ", "サクラ", "さくら"),
    ],
)
def test_keys(keys, text, exact, folded):
    assert keys(text) == (exact, folded)


@pytest.mark.parametrize(("one", "other"), [("андрей", "андреи"), ("अमित", "अमत"), ("がく", "かく"), ("น้ำ", "นำ")])
def test_marks_that_make_another_name_are_kept(keys, one, other):
    assert keys(one)[1] != keys(other)[1]


@quick
@given(st.text(max_size=30))
def test_a_key_is_its_own_key(keys, text):
    key, _ = keys(text)
    assert keys(key)[0] == key


@quick
@given(NAMES)
def test_case_form_and_padding_change_no_key(keys, name):
    typed = f"\u200f {unicodedata.normalize('NFD', name.upper()).replace(' ', '  ')}\n"
    assert keys(typed) == keys(name)


def test_every_iso_country_has_one_culture_and_answers_to_its_codes():
    codes = {country.alpha_2 for country in pycountry.countries}
    assert sorted(countries()["country_code"]) == sorted(codes | {"XK"})
    aliases = dict(country_aliases().iter_rows())
    assert all(
        aliases[each.alpha_2.lower()] == aliases[each.alpha_3.lower()] == each.alpha_2 for each in pycountry.countries
    )


@pytest.mark.parametrize(
    ("romanise", "name", "usual"),
    [
        (spellings.korean, "영희", "younghee"),
        (spellings.korean, "우진", "woojin"),
        (spellings.korean, "성훈", "seonghun"),
        (spellings.pinyin, "曉娟", "xiaojuan"),
        (spellings.taiwanese, "俊傑", "chunchieh"),
        (spellings.japanese, "ryouta", "ryota"),
        (spellings.thai, "กิตติศักดิ์", "kittisak"),
        (spellings.thai, "ณัฐพล", "natapon"),
        (spellings.cyrillic, "наталья", "natalia"),
    ],
)
def test_romanisation_includes_the_usual_spelling(romanise, name, usual):
    found = romanise(name)
    assert usual in found
    assert sum(found.values()) <= 1 + 1e-9


def test_customary_korean_spellings_are_syllables():
    words = ["min", "xiao", "park", "seob", "hyeob", "sub", "sug", "ick", "sick", "whan", "mark", "nick", "bob", "anna"]
    with engine() as connection:
        [found] = connection.execute("SELECT list_filter(?, lambda word: _na_is_syllable(word))", [words]).fetchone()
    assert found == words[:10]

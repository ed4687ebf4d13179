"""Finding the given name, on a world in which Bramor is male and Brama female."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.mirror import DRIFTING_NAME, FEMALE_COUNTRY, MALE_COUNTRY, SPLIT_NAME, UNISEX_NAME

from nameatlas.scoring.one_name import lookup


@pytest.mark.parametrize(
    ("cell", "country"),
    [
        ("BRAMA", "US"),
        ("Bráma", "US"),
        ("Brama Quillfeather", "US"),
        ("Quillfeather, Brama", "US"),
        ("de la Quill Feather,Brama B.", "US"),
        ("Quillfeather, Jr., Brama", "US"),
        ("Brama Quillfeather, PhD, M.D.", "US"),
        ("Prof. Dr. Brama van der Quill III", "NL"),
        ("Prof. Dr.-Ing. med. Brama Quillfeather", "DE"),
        ("J. Brama Quillfeather", "US"),
        ("K.Brama", "IN"),
        ("Brama B.", "US"),
        ("Brama “Bramor” Quillfeather", "US"),
        ("Brama (Bramor) Quillfeather", "US"),
        ("Brama-Qzx Quillfeather", "FR"),
        ("Quillfeather Brama", "HU"),
        ("Quillfeather Qzax Brama", "VN"),
    ],
)
def test_the_given_name_is_found_and_gets_its_own_answer(release, cell, country):
    found = lookup(release, cell, country)
    assert found == lookup(release, "Brama", country)
    assert (found["given_name"], found["perceived_gender"]) == ("brama", "female")


@pytest.mark.parametrize(
    ("cell", "country", "given_name"),
    [
        ("김민준", None, "민준"),
        ("남궁민준", "KR", "민준"),
        ("王秀英", "CN", "秀英"),
        ("山田太郎", None, "太郎"),
        ("佐々木さくら", "JP", "さくら"),
        ("Qo Xiaojuan", "CN", "xiaojuan"),
        ("Xiao Juan Qo", "CN", "xiao juan"),
        ("Ольга Петровна Зарянцелова", "RU", "ольга"),
    ],
)
def test_name_order_follows_script_and_culture(release, cell, country, given_name):
    assert lookup(release, cell, country)["given_name"] == given_name


@pytest.mark.parametrize(
    ("cell", "country", "expected"),
    [
        ("Mrs. {} Quillfeather", "US", "female"),
        ("Mr {}", "US", "male"),
        ("Md. {} Quillfeather", "BD", "male"),
        ("MST. {}", "BD", "female"),
        ("{} binti Bramor", "MY", "female"),
        ("{} Kaur", "IN", "female"),
        ("{} Brama Quillfeather", "US", "female"),
        ("{} Quillová", "CZ", "female"),
        ("{} Quillov", "RU", "male"),
        ("{} Quillovna Quill", "RU", "female"),
        ("{} Quillov", "US", "unisex"),
        ("{} Casanova", "ES", "unisex"),
        ("{} Bramor Quillfeather", "IN", "unisex"),
        ("{} Quillfeather, MD", "US", "unisex"),
    ],
)
def test_the_other_words_decide_a_unisex_name(release, cell, country, expected):
    assert lookup(release, cell.format(UNISEX_NAME), country)["perceived_gender"] == expected


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("", "blank"),
        (" \u200b", "blank"),
        ("12345", "digits or symbols"),
        ("user42", "digits or symbols"),
        ("???", "digits or symbols"),
        ("—", "digits or symbols"),
        ("🙂", "digits or symbols"),
        ("N/A", "placeholder"),
        ("Unknown", "placeholder"),
        ("not given", "placeholder"),
        ("J.", "only initials or titles"),
        ("J.-P.", "only initials or titles"),
        ("А. С.", "only initials or titles"),
        ("Dr.", "only initials or titles"),
        ("J.R. Quillfeather", "only a family name"),
        ("Quillfeather JR", "only a family name"),
        ("Quillfeather, J.", "only a family name"),
        ("Dr. Quillfeather", "only a family name"),
        ("Bramor E, Brama M.", "several people"),
    ],
)
def test_a_cell_without_a_name_gets_a_reason_and_no_score(release, cell, reason):
    found = lookup(release, cell, "US")
    assert (found["maleness"], found["given_name"], found["basis"], found["reason"]) == (None, None, "none", reason)


@pytest.mark.parametrize(
    ("country", "code"),
    [
        ("it", "IT"),
        ("ITA", "IT"),
        (" Italy ", "IT"),
        ("U.K.", "GB"),
        ("usa", "US"),
        ("Russia", "RU"),
        ("Kingdom of Italy", "IT"),
        ("Republic of China", "TW"),
        ("NA", "NA"),
        ("Côte d’Ivoire", "CI"),
    ],
)
def test_countries_are_read_as_tables_write_them(release, country, code):
    found = lookup(release, "Brama", country)
    assert (found["country_code"], found["reason"]) == (code, None)


@pytest.mark.parametrize("country", ["Itly", "XX", "42", "??"])
def test_an_unknown_country_gets_the_worldwide_answer_and_a_reason(release, country):
    assert lookup(release, SPLIT_NAME, country) == lookup(release, SPLIT_NAME) | {"reason": "unknown country"}


def test_the_country_changes_the_answer(release):
    assert lookup(release, SPLIT_NAME, MALE_COUNTRY)["maleness"] > 0.95
    assert lookup(release, SPLIT_NAME, FEMALE_COUNTRY)["maleness"] < 0.05


@pytest.mark.parametrize("spelt", ["{}", "{}.0", "{}-03-04", "4/3/{}", "4 March {}", "{}0304"])
def test_the_birth_year_changes_the_answer(release, spelt):
    early, late = (lookup(release, DRIFTING_NAME, "US", spelt.format(year))["maleness"] for year in (1930, 1990))
    assert early > 0.9
    assert late < 0.1


def test_a_two_digit_year_is_not_guessed(release):
    expected = lookup(release, DRIFTING_NAME, "US") | {"reason": "no four-digit birth year"}
    assert lookup(release, DRIFTING_NAME, "US", "4/3/30") == expected


@pytest.mark.parametrize(
    ("cell", "latin"), [("ब्रमा", "brama"), ("ब्रमोर", "bramor"), ("బ్రమా", "brama"), ("Բրամա", "brama"), ("ብራማ", "brama")]
)
def test_a_name_in_a_scarce_script_is_found_under_its_latin_spelling(release, cell, latin):
    assert lookup(release, cell, "US") == lookup(release, latin, "US")


def test_an_unseen_name_is_scored_by_its_ending(release):
    male, female = lookup(release, "Quixus", "US"), lookup(release, "Quixelle")
    assert (male["basis"], male["perceived_gender"], female["perceived_gender"]) == ("model", "male", "female")


def test_every_row_of_predictions_is_the_answer(release):
    differing = (
        "SELECT count(*), count(*) FILTER (maleness(name_key, country_code) IS DISTINCT FROM maleness) FROM predictions"
    )
    rows, different = release.execute(differing).fetchall()[0]
    assert rows > 25_000
    assert different == 0


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.one_of(st.text(max_size=400), st.text("Brama ,.-'\"()/王김", max_size=80)), min_size=20, max_size=40)
)
def test_any_text_gets_one_row_with_a_score_or_a_reason(release, cells):
    found = release.execute(
        "WITH cells AS (SELECT unnest(?) AS name) SELECT maleness, reason FROM score_rows('cells')", [cells]
    ).fetchall()
    assert len(found) == len(cells)
    assert all(reason if maleness is None else 0 < maleness < 1 for maleness, reason in found)

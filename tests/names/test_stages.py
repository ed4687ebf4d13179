"""Each reading stage by itself. The figures follow from `stages/weights.toml`, so a changed weight fails its stage."""

import math

import pytest
from support.mirror import UNISEX_NAME

_STAGES = """
WITH people AS (SELECT unnest($names) AS name, $country AS country),
cells AS MATERIALIZED (FROM _na_cells('people')),
words AS MATERIALIZED (FROM _na_word_facts('cells')),
odds AS (FROM _na_reading_odds('cells', 'words')),
readings AS (FROM _na_readings('cells', 'words')),
answers AS (FROM _na_answers('readings'))
"""


@pytest.fixture
def stage(release):
    """The rows that a stage gives for some names: by `word` for words, and else by the name."""

    def rows(name, names, country="US"):
        found = release.sql(f"{_STAGES} FROM {name}", params={"names": list(names), "country": country}).pl()
        return {row["word"] if name == "words" else list(names)[row["row_id"] - 1]: row for row in found.to_dicts()}

    return rows


def words_of(cell):
    return " ".join(filter(None, (cell[f"word_{place}"] for place in (1, 2, 3, 4))))


def test_cells_keep_only_the_words_of_a_name(stage):
    expected = {
        "Brama Quill": "Brama Quill",
        "Univ.-Prof. Dr. Brama Quill": "Brama Quill",
        "Dr. habil. Brama Quill": "Brama Quill",
        "Sheikh Brama": "Brama",
        "Rev. Qzandra Quill": "Qzandra Quill",
        "Brama Quill, Head of Sales": "Brama Quill",
        "Brama Quill - Acme Ltd": "Brama Quill",
        "Brama Quill1,2*": "Brama Quill",
        "Brama Quill (she/her)": "Brama Quill",
        "Brama Quill <bq@example.org>": "Brama Quill",
        "QUILL/BRAMA MRS": "QUILL BRAMA",
        "QUILL<<BRAMA<<<<<": "QUILL BRAMA",
        "Quill;Brama;;;": "Quill Brama",
        "Mª Brama Quill": "María Brama Quill",
    }
    assert {name: words_of(cell) for name, cell in stage("cells", expected).items()} == expected


def test_cells_that_are_not_one_person_say_what_they_are(stage):
    expected = {
        "Brama Plumbing Ltd": "organisation",
        "University of Brama": "organisation",
        "Quill & Sons GmbH": "organisation",
        "Brama and Bramor Quill": "several people",
        "Brama Quill; Bramor Quill": "several people",
        "Mr & Mrs Quill": "several people",
        "info@example.org": "address",
        "https://example.org/brama": "address",
        "12 Brama Street": "address",
        "Total": "placeholder",
        "#REF!": "placeholder",
        "BrÃ¡ma Quill": "damaged text",
        "Br?ma Quill": "damaged text",
        "Br\ufffdma Quill": "damaged text",
    }
    assert {name: cell["reason"] for name, cell in stage("cells", expected).items()} == expected


def test_cells_note_titles_and_where_initials_stand(stage):
    cells = stage("cells", ["Mrs. Bramor Quill", "Herr Quill", "B. Quill", "Brama B. Quill", "Quill BR"])
    assert [cells[name]["sex_odds"] for name in ("Mrs. Bramor Quill", "Herr Quill", "B. Quill")] == [-30, 30, 0]
    assert [cells[name]["initials"] for name in ("B. Quill", "Brama B. Quill", "Quill BR")] == [
        "first",
        "middle",
        "cited",
    ]


def test_words_have_their_odds_of_being_a_family_name(stage):
    words = stage("words", ["Qzillben QZILL", "Brama Qzill-Qzoll", "Brama de Qzill", "Brama Qzillovna Qzill"])
    assert words["Brama"]["family_odds"] < -2
    assert words["Qzillben"]["family_odds"] == -6
    assert [words[word]["family_odds"] for word in ("Qzill", "Qzill-Qzoll", "de Qzill", "Qzillovna")] == [1, 0, 3, -4]
    assert (words["Qzillovna"]["middle_odds"], words["Qzill"]["middle_odds"]) == (-7, 0)
    assert (words["QZILL"]["is_capitals"], words["Qzill"]["is_capitals"]) == (True, False)


def test_readings_weigh_capitals_initials_and_commas(stage):
    expected = {
        "Qzill Qzoll": 0,
        "QZILL Qzoll": 8,
        "Qzill QZOLL": -8,
        "B. Qzill Qzoll": -2,
        "Qzill Qzoll B.": 2,
        "Qzill, Qzoll": 4,
        "Zhou Wei Jie": 4,
    }
    assert {name: cell["order_odds"] for name, cell in stage("odds", expected).items()} == expected


def test_readings_of_a_lone_name_follow_the_habit_of_its_country(stage):
    readings = [stage("readings", ["Qzill Qzoll"], country)["Qzill Qzoll"] for country in ("US", "HU")]
    assert [(each["given"], each["other_given"]) for each in readings] == [("Qzill", None), ("Qzill", "Qzoll")]
    assert [each["chance"] for each in readings] == pytest.approx([0.99, 0.62], abs=0.02)


def test_answers_are_the_mean_over_the_readings(stage):
    answers = stage("answers", ["Brama", "Bramor", "Brama Bramor"], "HU")
    reading = stage("readings", ["Brama", "Bramor", "Brama Bramor"], "HU")["Brama Bramor"]
    likelier, other = (answers[reading[name]]["maleness"] for name in ("given", "other_given"))
    mean = reading["chance"] * likelier + (1 - reading["chance"]) * other
    assert 0.5 < reading["chance"] < 0.97
    assert answers["Brama Bramor"]["maleness"] == pytest.approx(mean, abs=0.001)


def test_answers_add_the_other_words_as_log_odds(stage):
    alone, with_patronymic = UNISEX_NAME, f"{UNISEX_NAME} Кзиллович Qzill"
    answers = stage("answers", [alone, with_patronymic])
    odds = {name: math.log(row["maleness"] / (1 - row["maleness"])) for name, row in answers.items()}
    assert odds[with_patronymic] - odds[alone] == pytest.approx(4, abs=0.01)

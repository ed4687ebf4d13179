import csv
from itertools import product

import polars as pl
import pytest
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_NAME, SPLIT_NAME, UNISEX_NAME

import nameatlas

NAMES = [
    SPLIT_NAME,
    DRIFTING_NAME,
    f"{MALE_NAME} {FEMALE_NAME}",
    f"DOE, {UNISEX_NAME}",
    "Zorbéline",
    "Mrs Doe",
    "J. K.",
]
NAMES += [f"{UNISEX_NAME} {FEMALE_NAME} Qzillová", f"Md. {UNISEX_NAME} Doe Jr.", "Acme Ltd", "王秀英", "{} %s '", None]

pytestmark = pytest.mark.usefixtures("released")


def steps(*question):
    """Each step's last detail and maleness."""
    return {step: rest for step, *rest in nameatlas.explain(*question).rows()}


def test_each_row_of_a_table_ends_in_its_score_and_its_steps_add_up_to_it():
    rows = list(product(NAMES, ["IT", "US", "HU", "CZ", "Oz", None], ["1930", "'85", None]))
    people = pl.DataFrame(rows, ["name", "country", "birth_year"], orient="row")
    with nameatlas.connect() as connection:
        found = connection.sql("FROM explanations_of('people')").pl()
    answers = found.group_by("row_id", maintain_order=True).last()
    assert set(answers["step"]) == {"answer"}
    assert answers["maleness"].to_list() == nameatlas.predict(people)["maleness"].to_list()
    before = found.drop_nulls().filter(pl.col("step") != "answer").group_by("row_id").last()
    both = before.filter(pl.col("step") != "other reading").join(answers, on="row_id")
    assert len(both) > 100
    assert both["maleness"].to_list() == pytest.approx(both["maleness_right"].to_list(), abs=1e-4)


def test_the_sources_rows_are_shown_with_their_counts_and_the_countrys_own_come_first():
    shown = nameatlas.explain(SPLIT_NAME, "Italy").filter(pl.col("step").str.starts_with("source"))
    assert shown.rows() == [
        ("source", "europe_residents has “andrevi” in IT, as residents: 9,000 male and 60 female.", 0.9934),
        ("source elsewhere", "europe_residents has “andrevi” in DE, as residents: 60 male and 9,000 female.", 0.0066),
    ]


def test_an_unknown_name_rests_on_its_spelling():
    found = steps("Zorbéline", "FR")
    assert list(found) == ["cell", "reading", "country", "key", "spelling", "answer"]
    assert found["spelling"][1] == found["answer"][1] < 0.5


@pytest.mark.parametrize(
    ("country", "year", "said"),
    [
        ("US", 1930, "1930 is used"),
        ("IT", 1930, "no births in Italy"),
        (None, 1930, "by country"),
        ("US", 30, "four-digit"),
    ],
)
def test_a_birth_year_is_used_or_the_explanation_says_why_not(country, year, said):
    detail, maleness = steps(DRIFTING_NAME, country, year)["birth year"]
    assert said in detail
    assert (maleness is not None) == ("is used" in said)


def test_each_clue_is_named():
    clues = nameatlas.explain(f"{UNISEX_NAME} {FEMALE_NAME} Qzillová", "CZ").filter(step="clue")["detail"]
    assert [clue.partition(" adds -")[0] for clue in clues] == [
        "The ending of the family name",
        "The middle name “Brama”",
    ]
    assert steps(f"Mrs. {MALE_NAME} Doe")["clue"] == ["“Mrs.” decides.", 0.0001]


def test_evidence_count_is_of_the_level_that_the_basis_names():
    people = pl.DataFrame(
        {
            "name": [DRIFTING_NAME] * 3 + [SPLIT_NAME],
            "country": ["US", "US", "IT", "IT"],
            "born": [None, 1930, 1930, None],
        }
    )
    found = nameatlas.predict(people).select("basis", "evidence_count")
    assert found.rows() == [("country", 4000), ("country", 4000), ("world", 4000), ("country", 9060)]


def test_the_command_prints_the_same_rows_and_a_terminal_gets_the_answer(run):
    printed = run("explain", "Dr.", SPLIT_NAME, "O'Neil", "--country", "IT")
    expected = nameatlas.explain(f"Dr. {SPLIT_NAME} O'Neil", "IT")
    assert printed.grid == list(csv.reader(expected.write_csv().splitlines()))
    assert run("explain", "J. Doe", terminal=True).out.rstrip().endswith("No score: only a family name.")

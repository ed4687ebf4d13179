import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from support.mirror import FEMALE_NAME, MALE_NAME, UNISEX_NAME

import nameatlas
from nameatlas.scoring.evaluation import MEASURES
from nameatlas.scoring.truth import read_truth

PEOPLE = pl.DataFrame(
    [
        *[(MALE_NAME, "M", "b")] * 3,
        (MALE_NAME, "F", "b"),  # confidently wrong
        ("", "F", "b"),  # unanswered
        (UNISEX_NAME, "prefer not to say", "b"),
        (FEMALE_NAME, "F", "a"),
        (FEMALE_NAME, None, "c"),
    ],
    ["name", "sex", "team"],
    orient="row",
)


def test_the_figures_are_those_worked_out_by_hand(released):
    found = nameatlas.evaluate(PEOPLE, truth="sex", by="team")
    assert found.columns == ["team", *MEASURES]
    assert found.drop("calibration_error", "female_share").rows() == [
        ("a", 1, 0, 0, 0, 1),
        ("b", 5, 0.4, 0.2, 0.25, 0.4),
    ]
    score = nameatlas.predict(PEOPLE)["maleness"][0]
    assert found["calibration_error"].to_list() == [None, pytest.approx(score - 0.5, abs=1e-4)]
    with_truth = PEOPLE.filter(pl.col("sex").is_in(["M", "F"]))
    assert found["female_share"].equals(nameatlas.share(with_truth, by="team")["female_share"])


def test_a_pandas_frame_with_codes_and_gaps_comes_back_as_one(released):
    people = pd.DataFrame({"name": [MALE_NAME, FEMALE_NAME, FEMALE_NAME], "sexe": [1, 2, None]})
    found = nameatlas.evaluate(people, truth="sexe", male=1, female=2)
    assert found[["rows", "error", "true_female_share"]].to_numpy().tolist() == [[2, 0, 0.5]]


@pytest.mark.parametrize(
    ("male", "female"),
    [
        (" m", "F."),
        ("Male", "FEMALE"),
        ("M", "W"),
        ("H", "F"),
        ("H", "M"),
        ("Männlich", "weiblich"),
        ("М", "Ж"),
        ("男", "女"),
    ],
)
def test_sexes_are_read_as_people_write_them(male, female):
    assert read_truth(pl.Series([male, female, "", "Non-binary"])).is_male.to_list() == [True, False, None, None]


@pytest.mark.parametrize("values", [[0, 1], [1, 2], [True, False], ["M", "V"], ["F", "N"], ["M"] * 99 + ["dame"]])
def test_a_code_is_never_guessed(values):
    with pytest.raises(nameatlas.NameAtlasError, match="--male and --female"):
        read_truth(pl.Series("sex", values))


def test_a_named_code_keeps_its_sign_and_outranks_the_usual_letters():
    assert read_truth(pl.Series([1, -1, 9]), 1, -1).is_male.to_list() == [True, False, None]
    assert read_truth(pl.Series(["V", "M"]), "v", "m").is_male.to_list() == [True, False]


def test_a_few_words_of_peoples_own_are_left_out_and_named():
    truth = read_truth(pl.Series("sex", ["M", "F"] * 20 + ["fluid"]))
    assert truth.is_male.null_count() == 1
    assert "1 of 41 rows that are neither: 'fluid'" in truth.notes[-1]


def test_the_command_gives_the_same_figures_and_says_what_it_left_out(run):
    PEOPLE.with_columns(pl.col("team") + " ").write_csv("people.csv", separator=";")
    outcome = run("evaluate", "people.csv", "--truth", "SEX", "--by", "team", "--by", "sex", "-o", "errors.parquet")
    assert "Left out 2 of 8 rows" in outcome.err
    assert pl.read_parquet("errors.parquet").equals(nameatlas.evaluate(PEOPLE, truth="sex", by=["team", "sex"]))
    assert b"nameatlas_content_id" in pq.read_metadata("errors.parquet").metadata


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--truth", "gender"], "no column 'gender'"),
        (["--truth", "sex", "--title", "sex"], "both the truth and the title"),
        (["--truth", "sex", "--male", "M"], "a value each"),
        (["--truth", "sex", "--split"], "one truth"),
        (["--truth", "sex", "-o", "people.csv"], "would replace the list"),
    ],
)
def test_what_would_mislead_or_lose_data_is_refused(run, options, message):
    PEOPLE.write_csv("people.csv")
    outcome = run("evaluate", "people.csv", *options)
    assert outcome.status == 1
    assert message in outcome.err

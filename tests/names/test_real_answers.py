import os
from importlib import import_module
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import nameatlas

pytestmark = pytest.mark.real_data


@pytest.fixture
def release(monkeypatch):
    monkeypatch.setenv("NAMEATLAS_HOME", os.environ["NAMEATLAS_TEST_HOME"])
    with nameatlas.connect() as connection:
        yield connection


@pytest.fixture
def accuracy(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("accuracy")


@pytest.fixture
def reading(accuracy):
    return import_module("reading")


def data(path):
    return Path(os.environ["NAMEATLAS_TEST_DATA"]) / path


@pytest.mark.parametrize(
    ("name", "male_in", "female_in"),
    [("Andrea", "IT", "DE"), ("Andrea", "IT", "US"), ("Jean", "FR", "US"), ("Nikita", "RU", "IN")],
)
def test_names_that_change_with_the_country(release, name, male_in, female_in):
    male, female = release.execute("SELECT maleness($1, $2), maleness($1, $3)", [name, male_in, female_in]).fetchall()[
        0
    ]
    assert male >= 0.8
    assert female <= 0.2


@pytest.mark.parametrize(
    ("name", "country", "fewest", "most"),
    [("Andrea", "IT", 0, 900_000), ("María", "ES", 500_000, 700_000), ("João", "BR", 2_900_000, 3_100_000)],
)
def test_a_country_counts_its_own_people_with_or_without_accents(release, name, country, fewest, most):
    [answer] = nameatlas.predict(pl.DataFrame({"name": [name], "country": [country]})).to_dicts()
    assert answer["basis"] == "country" and fewest <= answer["evidence_count"] <= most
    assert not 0.05 < answer["maleness"] < 0.95


def test_a_birth_year_counts_the_pooled_spellings(release):
    """France printed every Andrea of the 1920s as Andréa."""
    assert nameatlas.lookup("Andrea", "FR", 1925).maleness < 0.02
    assert 0.15 < nameatlas.lookup("Andrea", "FR", 2005).maleness < 0.45


@pytest.mark.parametrize(
    ("name", "country", "sex"),
    [
        ("Jose Maria Silva", "BR", "male"),
        ("Jo Ann Smith", "BR", "female"),
        ("Josemaria Silva", "ES", "male"),
        ("Jean Marie Smith", "US", "female"),
    ],
)
def test_a_joined_spelling_speaks_for_two_words_only_where_it_is_the_same_name(release, name, country, sex):
    assert nameatlas.lookup(name, country).perceived_gender == sex


def test_common_names_are_not_junk_and_not_blurred(release):
    top = "SELECT name_key FROM predictions WHERE country_code = 'IT' ORDER BY evidence_count DESC LIMIT 100"
    assert not {"mari a", "m aria", "da-vid"} & set(release.sql(top).pl()["name_key"])
    assert release.execute("SELECT maleness('Mary', NULL)").fetchall()[0][0] < 0.01


@pytest.mark.parametrize(
    ("columns", "given_name", "country"),
    [
        ({"参会人": ["王秀英", "张伟", "李娜"], "城市": ["北京", "上海", "武汉"]}, "秀英", None),
        ({"参加者": ["山田 花子", "佐藤 太郎", "鈴木 一郎"], "部署": ["営業", "開発", "人事"]}, "花子", None),
        ({"Døpenavn": ["Ingrid", "Lars", "Kari"], "Hjemland": ["Norge", "Sverige", "Danmark"]}, "ingrid", "NO"),
    ],
)
def test_columns_are_found_by_their_contents(release, columns, given_name, country):
    assert nameatlas.predict(pl.DataFrame(columns)).select("given_name", "country_code").row(0) == (given_name, country)


def test_coverage(release):
    assert release.execute("SELECT count(*) FROM sources WHERE status = 'loaded'").fetchall()[0][0] >= 33
    everywhere = "SELECT count(*) FROM (SELECT 1 FROM predictions GROUP BY name_key HAVING count(country_code) = 250)"
    assert release.execute(everywhere).fetchall()[0][0] >= 50_000


@pytest.mark.parametrize("column", ["name", "given"])
def test_rows_of_predictions_are_the_answers(release, column):
    """The sources' stray rows, such as "prof" or "a gnieszka", are read as what they are."""
    release.execute(
        f"""CREATE TEMP VIEW nameatlas_input AS
            SELECT name_key AS {column}, country_code AS country, maleness AS stored FROM predictions
            WHERE hash(name_key) % 100 = 0 AND evidence_count >= 20 AND NOT contains(name_key, ' ')"""
    )
    assert release.execute("FROM scored WHERE maleness IS DISTINCT FROM stored LIMIT 5").fetchall() == []


def test_accuracy_on_labelled_lists(release, accuracy):
    found = {
        name: accuracy.summary(accuracy.scored(data(f"benchmarks/{name}.csv"))).row(0, named=True)
        for name in accuracy.LISTS
    }
    for name, most_errors in {"santamaria": 4.8, "tennis": 2.7, "parliaments": 4.0, "badminton": 7.5}.items():
        assert found[name]["error"] <= most_errors
        assert found[name]["not_a_person"] <= 0.2
    assert found["tennis"]["confident"] >= 88
    assert found["tennis"]["confident_error"] <= 1
    assert found["tennis"]["calibration_error"] <= 0.015
    assert accuracy.failed_forms(accuracy.scored(data("benchmarks/name_forms.csv"))).height <= 2


def test_the_same_people_are_found_however_they_are_written(release, reading):
    people = pl.read_csv(data("benchmarks/chess.csv"), infer_schema=False)
    errors = reading.errors_by_form(people)
    for form in ("Given Family", "Family Given", "FAMILY Given", "FAMILY GIVEN"):
        assert errors[form] <= errors["Family, Given"] + 0.5
    assert errors["by country"] <= errors["Family, Given"] + 1
    assert reading.percent_scored_from_initials(people) <= 2


def test_cells_as_real_tables_hold_them(release, reading):
    cells = pl.read_csv(data("real_tables/cells.csv"), infer_schema=False)
    assert len(reading.failed_cells(cells)) <= 0.05 * len(cells)


def test_explanations_end_in_the_answers(release):
    people = (
        pl.read_csv(data("benchmarks/tennis.csv"), infer_schema=False).select("name", "country").sample(1000, seed=0)
    )
    ends = release.sql("SELECT maleness FROM explanations_of('people') WHERE step = 'answer'").pl()
    assert ends["maleness"].to_list() == nameatlas.predict(people)["maleness"].to_list()


def test_shares_of_real_samples_are_near_the_truth_and_inside_their_intervals(release, accuracy):
    shares = import_module("share_accuracy")
    people = shares.labelled_people(data("benchmarks/tennis.csv"))
    for share in shares.USUAL_SHARES:
        found = shares.figures(shares.samples(people, 100, 2000, share, np.random.default_rng(0)))
        assert abs(found["bias"]) <= 0.5 and found["coverage"] >= 90 and found["width"] < 2.5

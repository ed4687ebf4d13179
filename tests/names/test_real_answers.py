import os
import runpy
from pathlib import Path

import pytest

import nameatlas

pytestmark = pytest.mark.real_data


@pytest.fixture
def release(monkeypatch):
    monkeypatch.setenv("NAMEATLAS_HOME", os.environ["NAMEATLAS_TEST_HOME"])
    with nameatlas.connect() as connection:
        yield connection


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


def test_coverage(release):
    assert release.execute("SELECT count(*) FROM sources WHERE status = 'loaded'").fetchall()[0][0] >= 33
    everywhere = "SELECT count(*) FROM (SELECT 1 FROM predictions GROUP BY name_key HAVING count(country_code) = 250)"
    assert release.execute(everywhere).fetchall()[0][0] >= 50_000


def test_rows_of_predictions_are_the_answers(release):
    release.execute(
        """CREATE TEMP VIEW nameatlas_input AS
           SELECT name_key AS name, country_code AS country, maleness AS stored
           FROM predictions WHERE hash(name_key) % 100 = 0"""
    )
    assert (
        release.execute("SELECT name, country FROM scored WHERE maleness IS DISTINCT FROM stored LIMIT 5").fetchall()
        == []
    )


def test_accuracy_on_labelled_lists(release):
    accuracy = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "accuracy.py"))
    folder = Path(os.environ["NAMEATLAS_TEST_DATA"]) / "benchmarks"
    tennis, authors = (
        accuracy["summary"](accuracy["scored"](folder / name)).row(0, named=True)
        for name in ("tennis.csv", "santamaria.csv")
    )
    assert authors["error"] <= 5.0
    assert tennis["error"] <= 2.7
    assert tennis["confident"] >= 88
    assert tennis["confident_error"] <= 1
    assert tennis["calibration_error"] <= 0.015
    assert accuracy["failed_forms"](accuracy["scored"](folder / "name_forms.csv")).height <= 2

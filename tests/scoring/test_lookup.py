import multiprocessing
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest
from support.lone_answers import shortcut_and_stages
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_NAME, SPLIT_NAME, UNISEX_NAME

import nameatlas
from nameatlas.scoring.batches import SCORE_COLUMNS

pytestmark = pytest.mark.usefixtures("released")


@pytest.mark.parametrize("name", [SPLIT_NAME, f"Dr. {SPLIT_NAME} O'Neil", "J. K."])
def test_an_answer_has_the_columns_of_predict(name):
    answer = nameatlas.lookup(name, "Italy")
    assert answer._asdict() == nameatlas.predict([name], country="Italy").select(SCORE_COLUMNS).row(0, named=True)


def test_missing_values_are_not_names_or_countries():
    assert nameatlas.lookup(float("nan")).reason == "blank"
    assert nameatlas.lookup(DRIFTING_NAME, pd.NA, float("nan")) == nameatlas.lookup(DRIFTING_NAME)


def test_the_shortcut_gives_the_stages_answers(released):
    forms = ["{}", "{} Qzillová", "O'Neil, {}", "QZILL {}", f"{{}} {FEMALE_NAME}", "Mrs {}"]
    names = [form.format(name) for form in forms for name in (DRIFTING_NAME, UNISEX_NAME)]
    places = [("US", "1930"), ("CZ", ""), ("IN", ""), ("CN", ""), ("", "1930"), ("Oz", "")]
    rows = [(name, *place) for name, place in product(names, places)]
    quick, expected = shortcut_and_stages(released, pl.DataFrame(rows, ["name", "country", "birth_year"], orient="row"))
    assert quick == expected and len(quick) > len(rows) / 2


def test_a_new_release_answers_at_once(released):
    shutil.copy(released, "names.duckdb")
    assert nameatlas.lookup(MALE_NAME, release="names.duckdb").perceived_gender == "male"
    with duckdb.connect(shutil.copy(released, "newer.duckdb")) as newer:
        newer.execute("UPDATE _na_world_answers SET points = 100")
    Path("newer.duckdb").replace("names.duckdb")
    assert nameatlas.lookup(MALE_NAME, release="names.duckdb").maleness == 0.01
    Path("names.duckdb").unlink()
    with pytest.raises(nameatlas.NameAtlasError, match="no release"):
        nameatlas.lookup(MALE_NAME, release="names.duckdb")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forked_workers_get_their_own_answers():
    names = [f"{given} Qz{'i' * length}ll" for length in range(1, 6) for given in (MALE_NAME, FEMALE_NAME)]
    with ThreadPoolExecutor(4) as threads:
        labels = [answer.perceived_gender for answer in threads.map(nameatlas.lookup, names)]
    assert labels == ["male", "female"] * 5
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(nameatlas.lookup, (f"Dr. {MALE_NAME}",)).get(timeout=30).perceived_gender == "male"

"""On the real release, every way of asking gives one answer."""

import os
from pathlib import Path

import polars as pl
import pytest
from support.lone_answers import shortcut_and_stages

import nameatlas
from nameatlas.cli.main import main
from nameatlas.scoring.batches import SCORE_COLUMNS

pytestmark = pytest.mark.real_data
FORMS = ["{given}", "{given} {family}", "{family} {given}", "{family}, {given}", "{capitals} {given}"]


@pytest.fixture(scope="module")
def release():
    return Path(os.environ["NAMEATLAS_TEST_HOME"]) / "nameatlas.duckdb"


@pytest.fixture(scope="module")
def exported(release, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "names.duckdb"
    assert main(["export", str(path), "--release", str(release)]) == 0
    return path


@pytest.fixture(scope="module")
def players():
    [file] = Path(os.environ["NAMEATLAS_TEST_DATA"]).glob("*/tennis.csv")
    return pl.read_csv(file, infer_schema=False).fill_null("")


@pytest.fixture(scope="module")
def people(players):
    """Each written in one of the forms. Some have no country, and some no year."""
    rows = [
        (
            FORMS[number % len(FORMS)].format(**row, capitals=row["family"].upper()),
            row["country"] if number % 3 else "",
            row["birth_year"] if number % 2 else "",
        )
        for number, row in enumerate(players.sample(1000, seed=0).iter_rows(named=True))
    ]
    return pl.DataFrame(rows, ["name", "country", "birth_year"], orient="row")


def test_an_export_is_small_and_has_the_same_answers(release, exported, players):
    assert exported.stat().st_size <= 120e6
    named = players.select("name", "country", "birth_year")
    rows = pl.concat([named, named.with_columns(country=pl.lit(""))])
    assert nameatlas.predict(rows, release=exported).equals(nameatlas.predict(rows, release=release))


@pytest.mark.parametrize("file", ["release", "exported"])
def test_explanations_end_in_the_answers_of_predict(request, file, people):
    path = request.getfixturevalue(file)
    with nameatlas.connect(path) as connection:
        steps = connection.register("people", people).sql("FROM explanations_of('people')").pl()
    last = steps.group_by("row_id", maintain_order=True).last()
    assert last["step"].unique().to_list() == ["answer"]
    assert last["maleness"].equals(nameatlas.predict(people, release=path)["maleness"])


def test_the_shortcut_takes_most_names_and_gives_the_stages_answers(release, people):
    quick, expected = shortcut_and_stages(release, people)
    assert quick == expected and len(quick) > len(people) / 2


def test_so_it_does_for_the_given_names_of_every_script(release):
    some_of_each_script = """
        SELECT name_key AS name, coalesce(country_code, '') AS country, '' AS birth_year
        FROM predictions WHERE hash(name_key, country_code) % 100 = 0
        QUALIFY row_number() OVER (
            PARTITION BY unicode(name_key) // 128, length(name_key) < 4 ORDER BY md5(name_key)) <= 12"""
    with nameatlas.connect(release) as connection:
        keys = connection.sql(some_of_each_script).pl()
    quick, expected = shortcut_and_stages(
        release, pl.concat([keys, keys.with_columns(pl.col("name").str.to_titlecase())])
    )
    assert quick == expected and any(not name.isascii() for name, _, _ in quick)


def test_a_lookup_is_a_table_of_one_row_and_the_end_of_its_explanation(release, exported, people):
    for row in people.head(10).iter_slices(1):
        answer = nameatlas.lookup(*row.row(0), release=exported)
        assert answer == nameatlas.predict(row, release=release).select(SCORE_COLUMNS).row(0)
        assert answer.maleness == nameatlas.explain(*row.row(0), release=release)["maleness"][-1]


@pytest.mark.parametrize(
    ("name", "country", "shown"),
    [("Andrea", "FR", "“andréa” in FR, as births"), ("Min-jun", "KR", " in KR"), ("María", "ES", "es_ine has “maria”")],
)
def test_an_explanation_shows_the_spellings_that_were_pooled(release, name, country, shown):
    sources = nameatlas.explain(name, country, release=release).filter(step="source")
    assert sources["detail"].str.contains(shown, literal=True).any()

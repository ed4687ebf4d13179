import os
from pathlib import Path

import polars as pl
import pytest
from support.feature_world import input_tables

from nameatlas.assets.prevalence import INPUTS
from nameatlas.models.features.prevalence import name_prevalence
from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.features import COUNTRIES
from nameatlas.warehouse.tables.raw import GIVEN_NAME_COUNTRIES


def births(name, country, girls, year=2020):
    counts = {"birth_year": year, "male_count": 0, "female_count": girls}
    return {"name_key": name, "source_id": country, "kind": "births", "country_code": country, **counts}


def chosen(tables, count):
    with engine() as connection:
        for table, rows in tables.items():
            connection.register(table.name, rows)
        return name_prevalence(connection, count)


@pytest.fixture(scope="module")
def world():
    first_on_the_web = ["Mr", "Md", "Hjh", "Haji", "Wong", "Giørgi", "Bbsita", "Joao", "Mary Ann"]
    web = [(name, "BR", 1.0, rank) for rank, name in enumerate(first_on_the_web, 1)]
    web += [("João", "BR", 1.0, 9), ("Isla", "US", 1.0, 1500), ("Tumo", "BW", 0.75, 3), ("Tumo", "ZA", 0.25, 90)]
    evidence = [births(name, "US", 5) for name in ("mr", "md", "hjh", "haji", "wong", "tumo")] + [
        births("joão", "US", 9)
    ]
    evidence += [births("joao", "BR", 90), births("linnéa", "SE", 600), births("linnea", "SE", 400)]
    evidence += [births("mabel", "GB", 9000, 1950), births("isla", "GB", 300), births("zoë", "GB", 200)]
    evidence += [births("anne-sophie", "FR", 50), births("мария", "BG", 900)]
    return chosen(input_tables(web, evidence, family_names=[("wong", "BR", 2)]), None)


def test_popular_names_come_first_in_their_usual_spelling_and_no_title_is_among_them(world):
    popular = {"João", "Linnéa", "Linnea", "Isla", "Mabel", "Zoë", "Anne-Sophie", "Tumo"}
    assert set(world["name"][:8]) == popular
    assert world["name"][8:].to_list() == ["Mr", "Md", "Hjh", "Haji", "Wong", "Bbsita", "Joao"]


def test_a_recent_favourite_outranks_an_old_one(world):
    names = world["name"].to_list()
    assert names.index("Isla") < names.index("Mabel") < names.index("Tumo")


def test_a_name_is_at_home_where_it_is_most_popular(world):
    isla, tumo = (world.row(by_predicate=pl.col("name") == name, named=True) for name in ("Isla", "Tumo"))
    assert (isla["top_country_code"], isla["female_share"], tumo["male_share"]) == ("GB", 1, 1)
    shares = {code: share for code, share in zip(COUNTRIES, tumo["country_shares"], strict=True) if share}
    assert shares == pytest.approx({"BW": 0.75, "ZA": 0.25})


@pytest.fixture
def real_home():
    return Path(os.environ["NAMEATLAS_TEST_HOME"])


@pytest.mark.real_data
@pytest.mark.parametrize("years", [1, 10, 200])
def test_the_200_commonest_of_each_sex_born_in_four_countries_have_features(real_home, years):
    query = f"""
        WITH births AS (
            UNPIVOT (FROM name_popularity WHERE country_code IN ('US', 'GB', 'FR', 'SE')
                     QUALIFY birth_year > max(birth_year) OVER (PARTITION BY country_code) - {years})
            ON male_count, female_count INTO NAME sex VALUE people
        ), commonest AS (
            SELECT name_key FROM births GROUP BY name_key, country_code, sex
            QUALIFY row_number() OVER (PARTITION BY country_code, sex ORDER BY sum(people) DESC, name_key) <= 200
        )
        SELECT count(*), count(*) FILTER (name_key NOT IN (SELECT name_key FROM name_features)) FROM commonest"""
    with connect(real_home / "nameatlas.duckdb") as connection:
        total, lacking = connection.execute(query).fetchone()
    assert total == 1600
    assert lacking <= 0.02 * total


@pytest.mark.real_data
def test_the_real_names_are_spelt_as_usual_and_hold_no_titles(real_home):
    with connect(real_home / "nameatlas.duckdb") as connection:
        names = set(connection.sql("SELECT name FROM name_features").pl()["name"])
    assert names >= {"Isla", "Harper", "Willow", "Violet", "Zoë", "Jean-Baptiste"}
    assert not names & {"Mr", "Mrs", "Dr", "Md", "Mohd", "Hjh", "Haji", "Unknown", "Baby"}


@pytest.mark.real_data
def test_a_full_build_holds_all_of_earnests_names(real_home):
    tables = {table: Store(real_home).scan(table).collect() for table in INPUTS}
    web = tables[GIVEN_NAME_COUNTRIES]["name"].unique()
    earnests = set(web.filter(web.str.contains("^[A-Za-z']+$")))
    names = chosen(tables, None)["name"]
    assert len(earnests) == 416_880
    assert earnests <= set(names)
    assert names.is_unique().all()

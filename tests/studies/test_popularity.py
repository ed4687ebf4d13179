import re
from pathlib import Path

import duckdb
import polars as pl
import pytest

from nameatlas.assets.popularity import install_popularity
from nameatlas.warehouse.connection import connect

RECIPES = re.findall(r"```sql\n(.*?)```", (Path(__file__).parents[2] / "docs/recipes.md").read_text("utf-8"), re.DOTALL)
EVIDENCE = [
    ("leslie", "us_ssa", "births", "US", 1905, 800, None),
    ("leslie", "us_ssa", "births", "US", 2020, 400, 600),
    ("leslie", "us_ssa", "births", "US", 2021, 100, 900),
    ("mary-jo anne", "us_ssa", "births", "US", 2020, None, 700),
    ("leslie", "our_hospital", "births", "US", 2020, 9000, 9000),
    ("leslie", "wgnd2", "residents", "US", None, 5000, 5000),
    ("zoë", "gb_ons", "births", "GB", 2020, None, 30),
    ("zoë", "gb_nrs", "births", "GB", 2020, None, 4),
    ("aino", "our_register", "births", "FI", 2020, None, 50),
    ("aino", "our_hospital", "births", "FI", 2020, None, 5),
]


@pytest.fixture(scope="module")
def births():
    columns = ["name_key", "source_id", "kind", "country_code", "birth_year", "male_count", "female_count"]
    with duckdb.connect() as connection:
        connection.from_arrow(pl.DataFrame(EVIDENCE, columns, orient="row").to_arrow()).create("evidence")
        install_popularity(connection)
        yield connection


def recipe(word):
    [found] = [each for each in RECIPES if "name_popularity" in each and word in each]
    return found


def test_parts_of_a_country_add_up_and_lists_that_may_overlap_dont(births):
    assert births.sql("FROM name_popularity WHERE coalesce(birth_year, 2020) = 2020 ORDER BY name").fetchall() == [
        ("Aino", "aino", "FI", 2020, 0, 50),
        ("Leslie", "leslie", "US", 2020, 400, 600),
        ("Mary-Jo Anne", "mary-jo anne", "US", 2020, 0, 700),
        ("Zoë", "zoë", "GB", 2020, 0, 34),
    ]


def test_the_recipes_give_the_top_names_the_unisex_ones_and_a_share_for_every_decade(births):
    assert births.sql(recipe("girls")).fetchall() == [("Mary-Jo Anne", 700), ("Leslie", 600)]
    assert births.sql(recipe("BETWEEN")).fetchall() == [("Leslie", 1000, 0.4)]
    assert births.sql(recipe("decade")).fetchall() == [(1900, 800, 1), (2020, 2000, 0.25)]


def test_a_release_holds_every_birth_once_and_runs_every_recipe(small_release):
    listed = pl.read_csv(small_release.folder / "us_births.csv")["count"].sum()
    with connect(small_release.release) as release:
        counted = "SELECT sum(male_count + female_count) FROM name_popularity WHERE country_code = 'US'"
        assert release.sql(counted).fetchall() == [(listed,)]
        for each in RECIPES:
            release.execute(each)

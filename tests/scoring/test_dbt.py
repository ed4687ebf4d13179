"""The recipe of docs/dbt.md. NAMEATLAS_TEST_DBT is the `dbt` command of an environment with dbt-duckdb."""

import os
import re
import subprocess
from pathlib import Path

import duckdb
import polars as pl
import pytest
from support.mirror import FEMALE_NAME, MALE_NAME, SPLIT_NAME

import nameatlas

RECIPE = (Path(__file__).parents[2] / "docs" / "dbt.md").read_text(encoding="utf-8")
AUTHORS = pl.DataFrame({"author": [f"Doe, {SPLIT_NAME}", f"{FEMALE_NAME} Doe"], "country": "IT", "year": [2023, 2024]})
CUSTOMERS = pl.DataFrame({"id": [1, 2], "first_name": [SPLIT_NAME, MALE_NAME], "last_name": "Doe", "nationality": "DE"})


def build(customers):
    customers.write_csv("seeds/customers.csv")
    command = [os.environ["NAMEATLAS_TEST_DBT"], "build", "--no-send-anonymous-usage-stats", "--threads", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.services
def test_the_recipe_scores_two_tables_and_then_only_new_rows(released):
    Path("nameatlas.duckdb").symlink_to(released)
    Path("dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    for folder in ("models", "seeds"):
        Path(folder).mkdir()
    for file, text in re.findall(r"```\w+\n(?:#|--) (\S+)\n(.*?)```", RECIPE, re.DOTALL):
        Path(file).write_text(text)
    AUTHORS.write_csv("seeds/authors.csv")
    build(CUSTOMERS.head(1))
    build(CUSTOMERS.with_columns(nationality=pl.lit("IT")))
    with duckdb.connect("shop.duckdb") as shop:
        shop.execute("ATTACH 'nameatlas.duckdb' (READ_ONLY); SET search_path = 'shop,nameatlas'")
        customers = shop.sql("SELECT country_code, perceived_gender FROM scored_customers ORDER BY id").fetchall()
        assert customers == [("DE", "female"), ("IT", "male")]
        assert shop.sql("FROM scored_authors").pl()[:, 3:].equals(nameatlas.predict(AUTHORS, "author")[:, 3:])
        assert shop.sql("FROM women_by_year").fetchall() == nameatlas.share(AUTHORS, "author", by="year").rows()

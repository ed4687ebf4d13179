"""How well names are read when the same people are written in different ways.

usage: python benchmarks/reading.py PEOPLE [--cells FILE]

PEOPLE has the columns given, family, country and gender. FILE has single cells, with what to `expect` of each.
"""

import argparse
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl
from accuracy import evaluated

import nameatlas
from nameatlas.warehouse.steps.work import markdown_table

GIVEN, FAMILY = pl.col("given"), pl.col("family")
GIVEN_FIRST, FAMILY_FIRST, WITH_COMMA = GIVEN + " " + FAMILY, FAMILY + " " + GIVEN, FAMILY + ", " + GIVEN
INITIALS_ONLY = FAMILY + " " + GIVEN.str.extract_all(r"\b\w").list.join("").str.to_uppercase()
SHORT_LISTS = {10: 100, 100: 40}  # how many lists of each length are drawn


def figures(people: pl.DataFrame, name: pl.Expr) -> dict[str, float]:
    return evaluated(people.select("country", "gender", name=name)).row(0, named=True)


def forms(people: pl.DataFrame) -> dict[str, pl.Expr]:
    rng, countries = np.random.default_rng(0), people["country"].unique().sort()
    turned_countries = countries.filter(rng.random(len(countries)) < 0.5).implode()
    turned_rows = pl.Series(rng.random(len(people)) < 0.5)
    return {
        "Family, Given": WITH_COMMA,
        "Given Family": GIVEN_FIRST,
        "Family Given": FAMILY_FIRST,
        "FAMILY Given": FAMILY.str.to_uppercase() + " " + GIVEN,
        "FAMILY GIVEN": FAMILY_FIRST.str.to_uppercase(),
        "by country": pl.when(pl.col("country").is_in(turned_countries)).then(FAMILY_FIRST).otherwise(GIVEN_FIRST),
        "at random": pl.when(turned_rows).then(FAMILY_FIRST).otherwise(GIVEN_FIRST),
    }


def errors_by_form(people: pl.DataFrame) -> dict[str, float]:
    return {form: figures(people, name)["error"] for form, name in forms(people).items()}


def percent_scored_from_initials(people: pl.DataFrame) -> float:
    return round(100 - figures(people, INITIALS_ONLY)["unanswered"], 2)


def errors_in_short_lists(people: pl.DataFrame, length: int) -> dict[str, float]:
    lists = list(people.sample(length * SHORT_LISTS[length], shuffle=True, seed=0).iter_slices(length))
    ways = {"Family, Given": WITH_COMMA, "Given Family": GIVEN_FIRST, "Family Given": FAMILY_FIRST}
    return {form: round(fmean(figures(some, name)["error"] for some in lists), 2) for form, name in ways.items()}


def failed_cells(cells: pl.DataFrame) -> pl.DataFrame:
    """Each cell is scored alone, so that no column helps it."""
    inputs = cells.select("name", "country", "birth_year").iter_slices(1)
    found = pl.concat(
        nameatlas.predict(cell, name="name", country="country", birth_year="birth_year") for cell in inputs
    )
    score, expect = pl.col("maleness"), pl.col("expect")
    right_score = (
        expect.str.starts_with("male") & (score > 0.5)
        | expect.str.starts_with("female") & (score < 0.5)
        | expect.str.ends_with("none") & score.is_null()
    )
    right_name = GIVEN.is_null() | (pl.col("given_name") == GIVEN)
    judged = found.hstack(cells.select("expect", "given")).filter(~(right_score & right_name).fill_null(False))
    return judged.select("name", "country", "expect", "given_name", "maleness", "reason")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path)
    parser.add_argument("--cells", type=Path)
    arguments = parser.parse_args()
    people = pl.read_csv(arguments.people, infer_schema=False)
    rows = [{"rows": len(people), **errors_by_form(people)}]
    rows += [{"rows": length, **errors_in_short_lists(people, length)} for length in SHORT_LISTS]
    print(markdown_table(pl.DataFrame(rows)))
    print(f"\nFamily name and initials: {percent_scored_from_initials(people)}% get a score")
    if arguments.cells:
        cells = pl.read_csv(arguments.cells, infer_schema=False)
        failed = failed_cells(cells)
        print(f"\nCells: {len(cells) - len(failed)} of {len(cells)}\n{markdown_table(failed)}")


if __name__ == "__main__":
    main()

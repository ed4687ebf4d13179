"""Scores labelled lists with the current release, from the full name alone and the country if there is one.

usage: python benchmarks/accuracy.py FOLDER [--peer] [--errors]

FOLDER holds name_forms.csv and a file for each of `LISTS`. An error is a row that is wrong at 0.5 or unanswered.
Names are split in two by a hash. Only the studied half's errors may be looked at, which is all that --errors shows.
"""

import argparse
import hashlib
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import binomtest

import nameatlas
from nameatlas.models.metrics import calibration_curve, calibration_error

LISTS = ("santamaria", "tennis", "parliaments", "badminton")
IS_MALE = pl.col("gender") == "M"
CONFIDENT = (pl.col("maleness") >= 0.9) | (pl.col("maleness") <= 0.1)


def wrong(score: str) -> pl.Expr:
    return pl.when(IS_MALE).then(pl.col(score) <= 0.5).otherwise(pl.col(score) >= 0.5).fill_null(True)


def scored(file: Path) -> pl.DataFrame:
    rows = pl.read_csv(file, infer_schema=False)
    answers = nameatlas.predict(rows.select("name", "country"), name="name", country="country")
    studied = [hashlib.md5((name or "").encode()).digest()[0] % 2 == 0 for name in rows["name"]]
    return rows.hstack(answers.drop("name", "country")).with_columns(studied=pl.Series(studied))


def error(score: str = "maleness", where: pl.Expr | bool = True) -> pl.Expr:
    return (100 * wrong(score).filter(where).mean()).round(2)


def summary(rows: pl.DataFrame) -> pl.DataFrame:
    answered = rows.drop_nulls("maleness")
    male = (answered["gender"] == "M").to_numpy()
    even_weights = np.where(male, 1 / male.sum(), 1 / (~male).sum())
    curve = calibration_curve(male, answered["maleness"].to_numpy(), even_weights)
    return rows.select(
        error=error(),
        unstudied_half=error(where=~pl.col("studied")),
        men=error(where=IS_MALE),
        women=error(where=~IS_MALE),
        confident=(100 * CONFIDENT.fill_null(False).mean()).round(2),
        confident_error=error(where=CONFIDENT),
        calibration_error=round(calibration_error(curve), 4),
        not_a_person=(100 * pl.col("reason").str.contains("organisation|several").sum() / pl.len()).round(2),
    )


def by_region(rows: pl.DataFrame, with_peer: bool) -> pl.DataFrame:
    no_country = nameatlas.predict(rows.select("name"), name="name")["maleness"]
    rows = rows.with_columns(no_country=no_country)
    columns = [pl.len().alias("rows"), error().alias("error"), error("no_country").alias("without_country")]
    if with_peer:
        import nomquamgender

        # The peer is handed the given name, already split off.
        female = pl.Series(nomquamgender.NBGC().get_pgf(rows["given"].fill_null("").to_list()), dtype=pl.Float64)
        rows = rows.with_columns(peer=1 - female.fill_nan(None))
        only_ours, either = (wrong("maleness") & ~wrong("peer")).sum(), (wrong("maleness") != wrong("peer")).sum()
        columns += [error("peer").alias("nomquamgender"), pl.concat_list(only_ours, either).first().alias("p_worse")]
    table = pl.concat([rows, rows.with_columns(region=pl.lit("All"))]).group_by("region").agg(columns).sort("error")
    if with_peer:
        tests = [binomtest(ours, max(either, 1), alternative="greater").pvalue for ours, either in table["p_worse"]]
        table = table.with_columns(p_worse=pl.Series(tests).round(3))
    return table


def failed_forms(rows: pl.DataFrame) -> pl.DataFrame:
    score = pl.col("maleness")
    met = {
        "male": score > 0.5,
        "female": score < 0.5,
        "not_extreme": score.is_between(0.1, 0.9),
        "unknown": score.is_null(),
    }
    passed = pl.any_horizontal((pl.col("expect") == expected) & holds for expected, holds in met.items())
    return rows.filter(~passed.fill_null(False)).select("name", "country", "expect", "given_name", "maleness")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", action="store_true", help="compare with nomquamgender, by a one-sided sign test")
    parser.add_argument("--errors", action="store_true", help="list the errors in the studied half")
    arguments = parser.parse_args()
    pl.Config(tbl_formatting="MARKDOWN", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200)
    pl.Config(tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True)
    lists = {name: scored(arguments.folder / f"{name}.csv") for name in LISTS}
    print(pl.concat(summary(rows).insert_column(0, pl.lit(name).alias("list")) for name, rows in lists.items()), "\n")
    print(by_region(lists["tennis"], arguments.peer), "\n")
    forms = scored(arguments.folder / "name_forms.csv")
    failed = failed_forms(forms)
    print(f"name_forms: {forms.height - failed.height} of {forms.height}\n{failed if failed.height else ''}")
    for rows in lists.values() if arguments.errors else ():
        print(
            rows.filter(wrong("maleness") & pl.col("studied")).select(
                "name", "country", "gender", "given_name", "maleness"
            )
        )


if __name__ == "__main__":
    main()

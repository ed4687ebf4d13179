"""Runs `nameatlas.evaluate` on labelled lists, with the full name alone and the country if there is one.

usage: python benchmarks/accuracy.py FOLDER [--peer] [--errors]

FOLDER holds name_forms.csv and a file for each of `LISTS`. An error is a row that is wrong at 0.5 or unanswered.
Names are split in two by a hash. Only the studied half's errors may be looked at, which is all that --errors shows.
"""

import argparse
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
from scipy.stats import binomtest

import nameatlas

LISTS = ("santamaria", "tennis", "parliaments", "badminton", "chess")
IS_MALE = pl.col("gender") == "M"


def labelled(file: Path) -> pl.DataFrame:
    rows = pl.read_csv(file, infer_schema=False)
    if "name" not in rows.columns:
        rows = rows.with_columns(name=pl.concat_str("given", "family", separator=" ", ignore_nulls=True))
    studied = [hashlib.md5((name or "").encode()).digest()[0] % 2 == 0 for name in rows["name"]]
    return rows.with_columns(studied=pl.Series(studied))


def scored(file: Path) -> pl.DataFrame:
    return with_scores(labelled(file))


def with_scores(rows: pl.DataFrame, country: str = "country") -> pl.DataFrame:
    return nameatlas.predict(rows, name="name", country=country, birth_year="")


def evaluated(rows: pl.DataFrame, by: str | None = None, country: str = "country") -> pl.DataFrame:
    """With the errors in percent."""
    found = nameatlas.evaluate(rows, name="name", country=country, birth_year="", truth="gender", by=by)
    return found.with_columns((pl.col("error", "unanswered", "confident_error") * 100).round(2))


def summary(rows: pl.DataFrame) -> pl.DataFrame:
    """Of a list that is `scored`."""
    by_sex = dict(evaluated(rows, "gender").select("gender", "error").iter_rows())
    others = rows.select(
        confident=~pl.col("maleness").is_between(0.1, 0.9, closed="none"),
        not_a_person=pl.col("reason").str.contains("organisation|several"),
    )
    shares = others.select((pl.all().fill_null(False).mean() * 100).round(2))
    return evaluated(rows).with_columns(men=by_sex["M"], women=by_sex["F"]).hstack(shares)


def wrong(score: str) -> pl.Expr:
    """The rule of `evaluate`, for the peer's scores and for listing rows."""
    return pl.when(IS_MALE).then(pl.col(score) <= 0.5).otherwise(pl.col(score) >= 0.5).fill_null(True)


def compared(rows: pl.DataFrame, by: str, with_peer: bool) -> pl.DataFrame:
    """Our error in each group with the country and without it, and the peer's on the same rows."""
    ours = evaluated(rows, by).select(by, "rows", "error")
    ours = ours.with_columns(without_country=evaluated(rows, by, country="")["error"])
    return ours.join(_peer_errors(rows, by), on=by, maintain_order="left") if with_peer else ours


@cache
def _peer() -> Any:
    import nomquamgender

    return nomquamgender.NBGC()


def _peer_errors(rows: pl.DataFrame, by: str) -> pl.DataFrame:
    """The peer takes no country, and reads the first word. It gets the list's own given name, or else the one we find.

    `p_worse` is a one-sided sign test of whether we do worse without the country.
    """
    rows = with_scores(rows, country="")
    given = rows["given" if "given" in rows.columns else "given_name"].fill_null("")
    female = pl.Series(_peer().get_pgf(given.to_list()), dtype=pl.Float64)
    groups = (
        rows.with_columns(peer=1 - female.fill_nan(None))
        .group_by(by)
        .agg(
            nomquamgender=(100 * wrong("peer").mean()).round(2),
            only_ours=(wrong("maleness") & ~wrong("peer")).sum(),
            either=(wrong("maleness") != wrong("peer")).sum(),
        )
    )
    counts = groups.select("only_ours", "either").iter_rows()
    tests = [binomtest(ours, max(either, 1), alternative="greater").pvalue for ours, either in counts]
    return groups.select(by, "nomquamgender", p_worse=pl.Series(tests).round(3))


def unstudied_half(rows: pl.DataFrame, with_peer: bool) -> pl.DataFrame:
    return compared(rows, "studied", with_peer).filter(~pl.col("studied")).drop("studied")


def by_region(rows: pl.DataFrame, with_peer: bool) -> pl.DataFrame:
    regions = (rows, rows.with_columns(region=pl.lit("All")))
    return pl.concat(compared(each, "region", with_peer).sort("error") for each in regions)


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


def _by_list(tables: dict[str, pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(table.select(pl.lit(name).alias("list"), pl.all()) for name, table in tables.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", action="store_true", help="compare with nomquamgender")
    parser.add_argument("--errors", action="store_true", help="list the errors in the studied half")
    arguments = parser.parse_args()
    pl.Config(tbl_formatting="MARKDOWN", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200)
    pl.Config(tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True)
    lists = {name: labelled(arguments.folder / f"{name}.csv") for name in LISTS}
    halves = {name: unstudied_half(rows, arguments.peer) for name, rows in lists.items()}
    print(f"The unstudied halves\n{_by_list(halves)}\n")
    print(f"The whole lists\n{_by_list({name: summary(with_scores(rows)) for name, rows in lists.items()})}\n")
    print(f"tennis by region\n{by_region(lists['tennis'], arguments.peer)}\n")
    forms = scored(arguments.folder / "name_forms.csv")
    failed = failed_forms(forms)
    print(f"name_forms: {forms.height - failed.height} of {forms.height}\n{failed if failed.height else ''}")
    for rows in lists.values() if arguments.errors else ():
        errors = with_scores(rows).filter(wrong("maleness"), "studied")
        print(errors.select("name", "country", "gender", "given_name", "maleness"))


if __name__ == "__main__":
    main()

"""How close `share` comes to the true share of women in samples of a labelled list.

    python benchmarks/share_accuracy.py FILE... [--samples 500]

A FILE is one of the labelled lists of accuracy.py, with countries. Figures are in percentage points.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from accuracy import IS_MALE, scored

import nameatlas
from nameatlas.warehouse.steps.work import markdown_table

EAST_ASIA = ("CN", "TW", "HK", "MO", "KR", "KP", "JP")
USUAL_SHARES = (0.1, 0.3, 0.5)


def labelled_people(file: Path) -> pl.DataFrame:
    return scored(file).with_columns(is_woman=~IS_MALE).with_row_index("row").cast({"row": pl.Int64})


def samples(people: pl.DataFrame, count: int, size: int, share: float, rng: np.random.Generator) -> pl.DataFrame:
    """Each sample has exactly that share, and holds a person twice only if there are too few people."""
    women = round(size * share)
    pools = {True: people["row"].filter(people["is_woman"]), False: people["row"].filter(~people["is_woman"])}
    drawn = [
        rng.choice(pools[is_woman].to_numpy(), wanted, replace=wanted > len(pools[is_woman]))
        for _ in range(count)
        for is_woman, wanted in ((True, women), (False, size - women))
    ]
    chosen = pl.DataFrame({"row": np.concatenate(drawn), "sample": np.repeat(np.arange(count), size)})
    return chosen.join(people, on="row", maintain_order="left")


def figures(drawn: pl.DataFrame) -> dict[str, float]:
    truth = drawn.group_by("sample").agg(true=pl.col("is_woman").mean(), labels=(pl.col("maleness") < 0.5).mean())
    found = nameatlas.share(drawn.select("name", "country", "sample"), by="sample").join(truth, on="sample")
    estimate, low, high, true = map(pl.col, ("female_share", "female_share_low", "female_share_high", "true"))
    means = found.select(
        mean_error=(estimate - true).abs(),
        bias=estimate - true,
        coverage=true.is_between(low, high).fill_null(False),
        width=high - low,
        error_of_counting_labels=(pl.col("labels") - true).abs(),
    ).mean()
    return {name: round(100 * value, 2) for name, value in means.row(0, named=True).items()}


def report(file: Path, count: int) -> Iterator[dict[str, object]]:
    people = labelled_people(file)
    east_asian = pl.col("country_code").is_in(EAST_ASIA)
    rng = np.random.default_rng(0)
    for label, where, size, shares in [
        (file.stem, True, 2000, USUAL_SHARES),
        (file.stem, True, 30, (0, 0.1, 0.5, 1)),
        (f"{file.stem}, East Asia", east_asian, 500, USUAL_SHARES),
    ]:
        pool = people.filter(where).select("row", "name", "country", "maleness", "is_woman")
        for share in shares if pool["is_woman"].n_unique() == 2 else ():
            drawn = samples(pool, count, size, share, rng)
            yield {"list": label, "rows": size, "women": round(100 * share)} | figures(drawn)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--samples", type=int, default=500)
    arguments = parser.parse_args()
    print(markdown_table(pl.DataFrame([row for file in arguments.files for row in report(file, arguments.samples)])))

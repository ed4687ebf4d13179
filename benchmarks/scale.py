"""`nameatlas build predictions` on four generated lists of births, and on ten times their rows.

    python benchmarks/scale.py EMPTY_FOLDER [--rows 50000000]

Each name has 50 rows of evidence (five countries, ten years), so ten times the rows is also ten times the names.
The grid is cut to 5,000 names: its cost is the same at both sizes, and would flatter the ratio.
"""

import argparse
import os
import tempfile
from itertools import product
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import polars as pl
from build_runs import Cost, fresh_home, run_build

from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.steps.work import markdown_table

COUNTRIES = {"north": ["SE", "NO"], "south": ["IT"], "east": ["PL"], "west": ["US"]}
YEARS = range(1930, 2030, 10)
ROWS_A_NAME = len(YEARS) * sum(map(len, COUNTRIES.values()))
SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
ENDINGS = {"M": ["or", "us", "ek"], "F": ["la", "ine", "elle"]}


def invented_names(count: int, chance: np.random.Generator) -> pl.DataFrame:
    """The ending tells the sex of nine in ten."""
    shape = [len(SYLLABLES)] * 4
    stems = np.array(SYLLABLES)[
        np.stack(np.unravel_index(chance.choice(np.prod(shape), count, replace=False), shape), 1)
    ]
    is_male = chance.random(count) < 0.5
    sounds_male = is_male == (chance.random(count) < 0.9)
    endings = np.where(sounds_male, chance.choice(ENDINGS["M"], count), chance.choice(ENDINGS["F"], count))
    names = ["".join([*stem, ending]).title() for stem, ending in zip(stems, endings, strict=True)]
    return pl.DataFrame(
        {"name": names, "sex": np.where(is_male, "M", "F"), "size": 10 ** chance.uniform(0.5, 3, count)}
    )


def write_world(home: Path, rows: int) -> None:
    names = invented_names(rows // ROWS_A_NAME, np.random.default_rng(0))
    lines = ['exclude = ["names_dataset"]', "grid_names = 5000"]
    for source, countries in COUNTRIES.items():
        cells = pl.LazyFrame(list(product(countries, YEARS)), ["country", "year"], orient="row")
        noise = pl.struct("name", "country", "year").hash() % 100 / 100 + 0.5
        births = names.lazy().join(cells, how="cross").with_columns(count=(pl.col("size") * noise).cast(pl.Int64))
        births.drop("size").sink_parquet(home / f"{source}.parquet")
        lines += [f"[sources.{source}]", f'file = "{source}.parquet"', "publish = true"]
    (home / "nameatlas.toml").write_text("\n".join(lines))


def build_of(home: Path, rows: int) -> tuple[Cost, int]:
    write_world(home, rows)
    return run_build(home, "predictions"), Archive(home).require_current().tables["evidence"].row_count


def measure(folder: Path | None = None, rows: int = 50_000_000) -> list[dict[str, Any]]:
    if folder is None:
        with tempfile.TemporaryDirectory() as temporary:
            return measure(Path(temporary), rows)
    with mock.patch.dict(os.environ, NAMEATLAS_MIRROR=str(fresh_home(folder / "no sources"))):
        small, small_rows = build_of(fresh_home(folder / "small"), rows // 10)
        large, large_rows = build_of(fresh_home(folder / "large"), rows)
    return [
        small.row("cold build of generated lists", small_rows),
        large.row("cold build of ten times the rows", large_rows, "a tenth of the rows", small),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=50_000_000, help="evidence rows of the larger build")
    print(markdown_table(pl.DataFrame(measure(**vars(parser.parse_args())))))

"""`nameatlas.predict` on 1,000 rows at a time. It runs under any version, on the release in NAMEATLAS_HOME.

python benchmarks/small_tables.py people.csv    # any CSV file with name and country
"""

import sys
from functools import partial

import polars as pl
from timing import call_cost

import nameatlas

ROWS, CALLS = 1_000, 11

if __name__ == "__main__":
    people = pl.read_csv(sys.argv[1], infer_schema=False).select("name", "country")
    first, *later = (call_cost(partial(nameatlas.predict, people.sample(ROWS, seed=seed))) for seed in range(CALLS + 1))
    print(f"the first call: {first}\nthe median of the later ones, each on new rows: {sorted(later)[CALLS // 2]}")

"""What can go wrong with embeddings without any engine reporting it."""

import numpy as np
import polars as pl

from nameatlas.models.embedding.engine import prompt
from nameatlas.models.features.vectors import slices
from nameatlas.warehouse.steps.store import Finding

EXAMPLES = 6
SAME_VECTOR_STEP = 1e-3  # far above rounding noise, and far below the gap between two spellings


def width_finding(table: pl.LazyFrame, column: str, expected: int) -> Finding:
    dtype = table.collect_schema()[column]
    found = dtype.size if isinstance(dtype, pl.Array) else None
    return Finding(f"{column} of width {expected}", found == expected, f"found {found}")


def finite_finding(table: pl.LazyFrame, column: str) -> Finding:
    names = [
        name for rows in slices(table) for name in rows.filter(~np.isfinite(rows[column].to_numpy()).all(1))["name"]
    ]
    return _finding(f"only finite values in {column}", names)


def distinct_finding(table: pl.LazyFrame, column: str) -> Finding:
    hashes = pl.concat(rows.select("name", vector=_hashes(rows[column].to_numpy())) for rows in slices(table))
    prompts = pl.Series([prompt(name) for name in hashes["name"]], dtype=pl.String)
    shared = hashes.filter(prompts.is_first_distinct()).filter(pl.col("vector").is_duplicated()).sort("vector", "name")
    return _finding(f"a different {column} for each name", shared["name"].to_list())


def _hashes(vectors: np.ndarray) -> pl.Series:
    steps = np.rint(np.nan_to_num(vectors).clip(-1, 1) / SAME_VECTOR_STEP).astype(np.int16)
    return pl.Series([row.tobytes() for row in steps], dtype=pl.Binary).hash()


def _finding(expectation: str, offenders: list[str]) -> Finding:
    detail = f"offending names: {len(offenders):,}, such as {', '.join(offenders[:EXAMPLES])}"
    return Finding(expectation, not offenders, detail if offenders else None)

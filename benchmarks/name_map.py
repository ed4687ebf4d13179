"""The map of the release's 20,000 commonest names, beside UMAP's defaults on all the features.

Each runs in a new process, as in a build, so its time includes whatever Numba hasn't cached.
Point NUMBA_CACHE_DIR at an empty folder to time a first build.
"""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np
import polars as pl

import nameatlas
from nameatlas.models.features.name_map import map_positions
from nameatlas.warehouse.steps.work import markdown_table

NAMES = 20_000


def plain_umap(features: np.ndarray, seed: int) -> np.ndarray:
    from umap import UMAP

    return UMAP(random_state=seed).fit_transform(features)


def run(place: Callable[[np.ndarray, int], np.ndarray]) -> tuple[int, float, int]:
    table = nameatlas.connect().sql(f"SELECT features FROM name_features WHERE popularity_rank <= {NAMES}").pl()
    start = time.perf_counter()
    place(table["features"].to_numpy(writable=True), 0)
    return table.height, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def measure() -> list[dict[str, Any]]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        (size, seconds, peak_mb), (_, baseline_seconds, _) = pool.map(run, [map_positions, plain_umap])
    return [
        {
            "feature": "map of names",
            "interface": "build step",
            "size": size,
            "seconds": seconds,
            "baseline": "UMAP's defaults",
            "baseline_seconds": baseline_seconds,
            "peak_mb": peak_mb,
        }
    ]


if __name__ == "__main__":
    print(markdown_table(pl.DataFrame(measure())))

"""`nameatlas.lookup` beside reading a row by its key, on the release in NAMEATLAS_HOME.

python benchmarks/lookups.py people.csv    # any CSV file with name, given and country
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

import nameatlas
from nameatlas.warehouse.sql import sql_text
from nameatlas.warehouse.steps.work import markdown_table

CALLS = 300


def milliseconds(call: Callable[..., object], *arguments: object) -> tuple[float, float]:
    processor_start, start = time.process_time(), time.perf_counter()
    call(*arguments)
    return 1000 * (time.perf_counter() - start), 1000 * (time.process_time() - processor_start)


def measure(people: Path, seed: int = 0) -> list[dict[str, Any]]:
    """Each name is new to the process, and the kinds of call take turns, so that they meet the same machine."""
    rows = pl.read_csv(people, infer_schema=False).select("given", "name", "country").drop_nulls()
    rows = rows.sample(fraction=1, shuffle=True, seed=seed).unique("given", keep="first", maintain_order=True)
    release = nameatlas.connect()

    def by_key(given: str, country: str) -> list[Any]:
        key = f"name_key = {sql_text(given.lower())} AND country_code = {sql_text(country)}"
        return release.execute(f"FROM predictions WHERE {key}").fetchall()

    times: dict[str, list[tuple[float, float]]] = {}
    for given, name, country in rows.iter_rows():
        if not by_key(given, country):
            continue
        for kind, call, cell in [
            ("reading a row by its key", by_key, given),
            ("a known given name", nameatlas.lookup, given),
            ("a full name", nameatlas.lookup, name),
            ("a repeat", nameatlas.lookup, name),
        ]:
            times.setdefault(kind, []).append(milliseconds(call, cell, country))
        if len(times["a repeat"]) == CALLS:
            break
    return [_summary(kind, some, times["reading a row by its key"]) for kind, some in times.items()]


def _summary(kind: str, times: list[tuple[float, float]], baseline: list[tuple[float, float]]) -> dict[str, Any]:
    wall, processor = zip(*times, strict=True)
    return {
        "call": kind,
        "median_ms": statistics.median(wall),
        "processor_ms": statistics.median(processor),
        "times_by_key": statistics.median(wall) / statistics.median(each for each, _ in baseline),
        "ninth_decile_ms": statistics.quantiles(wall, n=10)[-1],
        "mean_ms": statistics.mean(wall),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    print(markdown_table(pl.DataFrame(measure(**vars(parser.parse_args())))))

"""`predict` and `share` beside nomquamgender doing the same job, on the release in NAMEATLAS_HOME.

    python benchmarks/predict.py [--seed 0] [--most-rows 10000000] [--people tennis.csv]

`--people` names a list with the columns given, family and country, from which to make the rows. Commands are timed
as whole processes, from file to file. The Python calls are timed with both libraries loaded.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from people import Crowd, Messy, People, Recombined
from timing import NAMEATLAS, Cost, call_cost, process_cost, result_row

import nameatlas
from nameatlas.warehouse.steps.work import markdown_table

PEER = "nomquamgender"
SMALL, LARGE, LARGEST = 1_000, 1_000_000, 10_000_000
_PEER_READS = """
import sys, nomquamgender, pandas
people = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
found = nomquamgender.NBGC().annotate(people["name"].tolist(), as_df=True).drop(columns="given")
"""
_COMMANDS = {
    "predict": ((), "people.join(found).to_csv(sys.argv[2], index=False)"),
    "share": (
        ("--by", "year"),
        "found['p(gf)'].groupby(people['year']).agg(['size', 'count', 'mean']).to_csv(sys.argv[2])",
    ),
}


def command_rows(crowd: People, folder: Path, size: int, with_largest: int) -> Iterator[dict[str, Any]]:
    file, out, repeats = crowd.write_csv(folder / "people.csv", size), folder / "out.csv", 3
    costs = {}
    for command, (options, peer_writes) in _COMMANDS.items():
        costs[command] = process_cost([*NAMEATLAS, command, file, *options, "-o", out], repeats)
        peer = process_cost([sys.executable, "-c", _PEER_READS + peer_writes, file, out], repeats)
        yield result_row(command, "command", size, costs[command], PEER, peer)
    if with_largest:
        cost = process_cost([*NAMEATLAS, "predict", crowd.write_csv(file, with_largest), "-o", out])
        smaller, times = costs["predict"], with_largest / size
        in_proportion = Cost(smaller.seconds * times, smaller.processor_seconds * times, smaller.peak_mb)
        yield result_row("predict", "command", with_largest, cost, f"{size:,} rows, scaled up", in_proportion)


def hard_row(kind: str, crowd: People, folder: Path, size: int) -> dict[str, Any]:
    file, out = crowd.write_csv(folder / "people.csv", size), folder / "out.csv"
    ours = process_cost([*NAMEATLAS, "predict", file, "-o", out])
    peer = process_cost([sys.executable, "-c", _PEER_READS + _COMMANDS["predict"][1], file, out])
    return result_row(f"predict, {kind} names", "command", size, ours, PEER, peer)


def python_rows(crowd: People, size: int) -> Iterator[dict[str, Any]]:
    import nomquamgender

    people, repeats = crowd.rows(size).to_pandas(), 5 if size == SMALL else 1
    peer = call_cost(lambda: nomquamgender.NBGC().annotate(people["name"].tolist(), as_df=True), repeats)
    calls = {"predict": lambda: nameatlas.predict(people), "share": lambda: nameatlas.share(people, by="year")}
    for feature, call in calls.items():
        yield result_row(feature, "Python", size, call_cost(call, repeats), f"{PEER}, loaded", peer)


def measure(seed: int = 0, most_rows: int = LARGEST, people: Path | None = None) -> list[dict[str, Any]]:
    crowd, large = Recombined(seed, people) if people else Crowd(seed), min(LARGE, most_rows)
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            *command_rows(crowd, Path(folder), SMALL, 0),
            *command_rows(crowd, Path(folder), large, most_rows if most_rows > large else 0),
            hard_row("messy", Messy(seed, crowd), Path(folder), large),
            hard_row("unknown", Crowd(seed, unseen_share=1), Path(folder), large),
        ]
    return [*rows, *python_rows(crowd, SMALL), *python_rows(crowd, large)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most-rows", type=int, default=LARGEST)
    parser.add_argument("--people", type=Path)
    print(markdown_table(pl.DataFrame(measure(**vars(parser.parse_args())))))

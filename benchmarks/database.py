"""`nameatlas build tables` beside `predict` on a file plus a bare copy out and in, on the release in NAMEATLAS_HOME.

    python benchmarks/database.py postgresql://… [--rows 1000000] [--people tennis.csv] [--repeats 3]

It needs psql, and makes and drops a schema of its own. Commands are timed as whole processes. So that the server's
work counts too, the processor time is that of the whole machine, which must run Linux and be otherwise idle.
"""

import argparse
import json
import os
import subprocess
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median_low
from typing import Any

import polars as pl
from people import Crowd, Recombined
from timing import NAMEATLAS, Cost, process_cost

from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.work import markdown_table

_FILE_STEPS = ("copy out", "predict", "copy in")


def _busy_seconds() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def _cost(command: Sequence[object]) -> Cost:
    before = _busy_seconds()
    cost = process_cost(command)
    return replace(cost, processor_seconds=_busy_seconds() - before)


def _one_round(psql: list[str], schema: str) -> Iterator[tuple[str, Cost]]:
    def run(statement: str) -> str:
        return subprocess.check_output([*psql, statement], text=True).strip()

    build = [*NAMEATLAS, "build", "tables"]
    run(f"SET client_min_messages = warning; DROP TABLE IF EXISTS {schema}.scored, {schema}.copied")
    yield "first run", _cost(build)
    run(f"UPDATE {schema}.people SET year = year + 1 WHERE id = 0")
    yield "run after a row changed", _cost(build)
    yield "run with no change", _cost(build)
    run(f"CREATE TABLE {schema}.copied (LIKE {schema}.scored)")
    yield "copy out", _cost([*psql, rf"\copy {schema}.people TO out.csv CSV HEADER"])
    yield "predict", _cost([*NAMEATLAS, "predict", "out.csv", "-o", "in.csv"])
    yield "copy in", _cost([*psql, rf"\copy {schema}.copied FROM in.csv CSV HEADER"])


def measure(url: str, rows: int, people: Path | None, repeats: int) -> list[dict[str, Any]]:
    crowd, release = Recombined(0, people) if people else Crowd(0), Settings.load().release.resolve()
    psql, schema = ["psql", url, "-XAtq", "-v", "ON_ERROR_STOP=1", "-c"], f"benchmark_{uuid.uuid4().hex}"
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        os.environ["NAMEATLAS_HOME"] = home
        Path("nameatlas.duckdb").symlink_to(release)
        entry = {"connection": url, "query": f"TABLE {schema}.people", "table": f"{schema}.scored"}
        Path("nameatlas.toml").write_text(
            "\n".join(["[tables.people]", *(f"{key} = {json.dumps(value)}" for key, value in entry.items())])
        )
        crowd.write_csv(Path("people.csv"), rows)
        table = f"CREATE SCHEMA {schema} CREATE TABLE people (id bigint, name text, country text, year int)"
        subprocess.run([*psql, table, "-c", rf"\copy {schema}.people FROM people.csv CSV HEADER"], check=True)
        try:
            rounds = [dict(_one_round(psql, schema)) for _ in range(repeats)]
            ours, theirs = f"TABLE {schema}.scored", f"TABLE {schema}.copied"
            differing = f"SELECT count(*) FROM (({ours} EXCEPT ALL {theirs}) UNION ALL ({theirs} EXCEPT ALL {ours})) d"
            print("Rows that differ from the file's:", int(subprocess.check_output([*psql, differing])))
        finally:
            subprocess.run([*psql, f"DROP SCHEMA {schema} CASCADE"], check=True, stderr=subprocess.DEVNULL)
    costs = {step: median_low(each[step] for each in rounds) for step in rounds[0]}
    by_file = sum(costs[step].seconds for step in _FILE_STEPS)
    return [{"step": step, **asdict(cost), "of the file's way": cost.seconds / by_file} for step, cost in costs.items()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--people", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    print(markdown_table(pl.DataFrame(measure(**vars(parser.parse_args())))))

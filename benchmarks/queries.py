"""Single look-ups and SQL, on the release in NAMEATLAS_HOME.

python benchmarks/queries.py [--seed 0]
"""

import argparse
import sys
from collections.abc import Iterator
from typing import Any

import duckdb
import polars as pl
from people import Crowd
from timing import NAMEATLAS, Cost, call_cost, process_cost, result_row

from nameatlas.scoring.connection import quiet_connection
from nameatlas.warehouse.sql import sql_text
from nameatlas.warehouse.steps.work import markdown_table

CALLS = 30
_PEER_LOOKUP = "import sys, nomquamgender; print(nomquamgender.NBGC().annotate(sys.argv[1]))"
_BARE_JOIN = """
    SELECT people.*, maleness FROM people LEFT JOIN (FROM predictions WHERE country_code IS NULL)
    ON name_key = lower(split_part(name, ' ', 1))"""


def command_rows(name: str) -> Iterator[dict[str, Any]]:
    for feature, arguments, baseline, code in [
        ("--help", [], "starting Python", "pass"),
        ("lookup", [name, "--country", "US"], "nomquamgender", _PEER_LOOKUP),
        ("sql", ["SELECT count(*) FROM predictions"], "importing DuckDB", "import duckdb"),
    ]:
        ours = process_cost([*NAMEATLAS, feature, *arguments], repeats=5)
        yield result_row(feature, "command", 1, ours, baseline, process_cost([sys.executable, "-c", code, name], 3))


def point_row(release: duckdb.DuckDBPyConnection, names: pl.Series) -> dict[str, Any]:
    def cost(query: str) -> Cost:
        """Each call asks for a new name, after one call to warm up."""
        queries = (query.format(sql_text(name)) for name in names)
        release.execute(next(queries)).fetchall()
        return call_cost(lambda: release.execute(next(queries)).fetchall(), CALLS)

    bare = cost("SELECT maleness FROM predictions WHERE name_key = lower({}) AND country_code IS NULL")
    return result_row("maleness()", "SQL", 1, cost("SELECT maleness({}, 'US')"), "reading one row by its key", bare)


def bulk_rows(release: duckdb.DuckDBPyConnection, people: pl.DataFrame) -> Iterator[dict[str, Any]]:
    def cost(query: str) -> Cost:
        return call_cost(lambda: release.execute(f"CREATE OR REPLACE TEMP TABLE result AS {query}"))

    release.register("frame", people)
    release.execute("CREATE OR REPLACE TEMP TABLE people AS FROM frame")
    release.execute("CREATE OR REPLACE TEMP VIEW nameatlas_input AS SELECT *, year AS cohort FROM people")
    bare = cost(_BARE_JOIN)
    for view in ("scored", "female_shares"):
        yield result_row(view, "SQL", len(people), cost(f"FROM {view}"), "a join on the first word", bare)


def measure(seed: int = 0) -> list[dict[str, Any]]:
    crowd = Crowd(seed)
    rows = list(command_rows(crowd.rows(1)["name"].item()))
    with quiet_connection() as release:
        rows.append(point_row(release, crowd.given.head(CALLS + 1)))
        return rows + [row for size in (1_000, 1_000_000) for row in bulk_rows(release, crowd.rows(size))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    print(markdown_table(pl.DataFrame(measure(parser.parse_args().seed))))

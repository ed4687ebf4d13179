"""Queries from evidence to totals and targets. Each reads the tables of its step under their own names."""

import duckdb
import polars as pl

from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.sql import read_sql
from nameatlas.warehouse.tables.evidence import SPLITS

_MOST_LISTED_IN_A_COUNTRY = 50_000


def create_balanced_counts(connection: duckdb.DuckDBPyConnection) -> None:
    """The view `balanced_counts`, over `evidence`."""
    connection.execute(read_sql(__file__, "balanced_counts.sql"))


def name_totals_query(connection: duckdb.DuckDBPyConnection) -> str:
    create_balanced_counts(connection)
    return read_sql(__file__, "name_totals.sql", {"most_listed": _MOST_LISTED_IN_A_COUNTRY})


def with_even_web_shares(connection: duckdb.DuckDBPyConnection, name_totals: str) -> str:
    """Reads `given_name_spread` too."""
    connection.execute(f"CREATE TEMP TABLE uneven_totals AS {name_totals}")
    return read_sql(__file__, "even_web_shares.sql")


def spread_query(ranks: Table) -> str:
    return read_sql(__file__, "spread.sql", {"table": ranks.name})


def targets_query() -> str:
    return read_sql(__file__, "targets.sql")


def training_set_query(connection: duckdb.DuckDBPyConnection, seed: int) -> str:
    connection.register(
        "splits",
        pl.DataFrame({"split": list(SPLITS), "fold": list(SPLITS.values())}).explode("fold", empty_as_null=False),
    )
    return read_sql(__file__, "training_set.sql", {"seed": seed})

"""`nameatlas sql`."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nameatlas.cli.release_option import add_release_option


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "sql",
        help="run a DuckDB query on the release",
        description="Runs DuckDB statements on the release, which is read-only, and prints the last one's rows.",
    )
    parser.add_argument("query", metavar="QUERY", help='such as "SHOW TABLES"; - reads it from standard input')
    add_release_option(parser)
    parser.set_defaults(run=run)


@contextmanager
def _ending_on_ctrl_c() -> Iterator[None]:
    """Python's own handler would not run until DuckDB had all the rows."""
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.row_display import print_rows
    from nameatlas.scoring.connection import quiet_connection
    from nameatlas.warehouse.errors import NameAtlasError

    query = sys.stdin.read().removeprefix("\ufeff") if arguments.query == "-" else arguments.query
    if not query.strip():
        raise NameAtlasError('the query is empty: try nameatlas sql "SHOW TABLES"')
    with _ending_on_ctrl_c(), quiet_connection(arguments.release) as connection:
        result = connection.sql(query)
        if result is not None and result.columns != ["Success"]:  # DuckDB's answer to SET, CREATE and the like
            # As DuckDB spells each value, and without the libraries that Python needs for some of its types.
            texts: Any = result.project("COLUMNS(*)::VARCHAR")
            is_duckdb_1 = hasattr(texts, "fetchone")
            print_rows(result.columns, iter(texts.fetchone, None) if is_duckdb_1 else texts.iter_rows())

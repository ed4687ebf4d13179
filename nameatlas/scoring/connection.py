"""A connection for commands that answer from the release, with DuckDB's errors put in the user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from nameatlas.scoring.errors import query_errors, scoring_errors
from nameatlas.scoring.kept import kept_release
from nameatlas.scoring.release_files import release_file
from nameatlas.warehouse import connection as warehouse


def connect(release: str | Path | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the current release, or to the one at the path or https URL given."""
    return warehouse.connect(release_file(release))


@contextmanager
def quiet_connection(release: str | Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    with connect(release) as connection, query_errors():
        yield connection


@contextmanager
def scoring_connection(
    release: str | Path | None = None, is_small_job: bool = False
) -> Iterator[duckdb.DuckDBPyConnection]:
    opened = (
        warehouse.release_cursor(kept_release(release_file(release)).connection) if is_small_job else connect(release)
    )
    with opened as connection, scoring_errors():
        yield connection

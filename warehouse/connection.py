"""Opening DuckDB."""

from pathlib import Path
from typing import Any

import duckdb

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sql import sql_text

# DuckDB draws it on standard output, among the results.
_NO_PROGRESS_BAR = "SET enable_progress_bar = false"


def open_duckdb(**config: Any) -> duckdb.DuckDBPyConnection:
    """A private database in memory, which never downloads an extension."""
    return duckdb.connect(config={"autoinstall_known_extensions": False, **config}).execute(_NO_PROGRESS_BAR)


def connect(release: str | Path | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the current release, or to the release file given."""
    path = Path(release or Settings.load().release)
    if not path.is_file():
        raise NameAtlasError(f"there is no release at {path}: run `nameatlas build predictions` first")
    # Attached to a private database: DuckDB shares one instance per path, which would hide a newer release.
    connection = open_duckdb()
    try:
        connection.execute(f"ATTACH {sql_text(path)} AS nameatlas (READ_ONLY); USE nameatlas")
        # A cursor starts in the database that has been attached the longest.
        connection.execute("DETACH memory; ATTACH ':memory:' AS memory")
    except duckdb.Error as error:
        raise NameAtlasError(f"can't open {path}: {error}") from error
    return connection


def release_cursor(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """For another thread. A cursor inherits no setting, and before DuckDB 2 starts in `memory`."""
    return connection.cursor().execute(f"USE nameatlas; {_NO_PROGRESS_BAR}")

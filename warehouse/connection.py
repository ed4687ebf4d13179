"""Opening DuckDB."""

from pathlib import Path
from typing import Any

import duckdb

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings

# DuckDB would otherwise download an extension the first time that a query mentions one.
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}


def sql_text(value: object) -> str:
    """A string literal, for the places where DuckDB takes no parameter."""
    return "'" + str(value).replace("'", "''") + "'"


def connect(release: str | Path | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the current release, or to the release file given."""
    path = Path(release or Settings.load().release)
    if not path.is_file():
        raise NameAtlasError(f"there is no release at {path}: run `nameatlas build predictions` first")
    # Attached to a private database: DuckDB shares one instance per path, which would hide a newer release.
    connection = duckdb.connect(config=OFFLINE)
    try:
        connection.execute(f"ATTACH {sql_text(path)} AS nameatlas (READ_ONLY); USE nameatlas")
    except duckdb.Error as error:
        raise NameAtlasError(f"can't open {path}: {error}") from error
    return connection

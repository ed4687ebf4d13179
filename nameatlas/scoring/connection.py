"""A connection for commands that answer from the release, with DuckDB's errors put in the user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from nameatlas.scoring.release_files import release_file
from nameatlas.warehouse import connection as warehouse
from nameatlas.warehouse.errors import NameAtlasError


def connect(release: str | Path | None = None) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the current release, or to the one at the path or https URL given."""
    return warehouse.connect(release_file(release))


@contextmanager
def quiet_connection(release: str | Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    with connect(release) as connection:
        try:
            yield connection
        except duckdb.Error as error:
            raise NameAtlasError(str(error)) from error
        except RuntimeError as error:
            # DuckDB reports Ctrl-C as an error of its own.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise


@contextmanager
def scoring_connection(release: str | Path | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
    with quiet_connection(release) as connection:
        try:
            yield connection
        except duckdb.CatalogException as error:
            raise NameAtlasError(
                "this release lacks what the command needs: run `nameatlas build predictions`"
            ) from error


@contextmanager
def naming_the_table() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise NameAtlasError(f"can't use this table: {error}") from error

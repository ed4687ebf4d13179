"""A connection for commands that answer from the release, with DuckDB's errors put in the user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.errors import NameAtlasError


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

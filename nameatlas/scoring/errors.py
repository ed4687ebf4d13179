"""Putting errors in the user's terms."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from nameatlas.warehouse.errors import NameAtlasError


@contextmanager
def query_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise NameAtlasError(str(error)) from error
    except RuntimeError as error:
        # DuckDB reports Ctrl-C as an error of its own.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


@contextmanager
def scoring_errors() -> Iterator[None]:
    with query_errors():
        try:
            yield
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

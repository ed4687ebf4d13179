"""Scoring all the rows of a table in one query, however they arrive, so that no answer depends on a batch's size."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb
import polars as pl

from nameatlas.scoring.queries import ArrowStream
from nameatlas.warehouse.connection import release_cursor
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import scratch_folder
from nameatlas.warehouse.sql import sql_text

# Past this, DuckDB spills to disk.
_MEMORY_LIMIT = "1GB"
# The scores of more rows than this wait in DuckDB, and are fetched a batch at a time.
_ROWS_AT_ONCE = 1_500_000


class WholeColumn:
    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self._cursor = cursor
        self._sizes: list[int] = []

    def add(self, inputs: pl.DataFrame) -> None:
        self._cursor.register("_na_stream", ArrowStream(inputs))
        target = "INSERT INTO nameatlas_input" if self._sizes else "CREATE TEMP TABLE nameatlas_input AS"
        self._cursor.execute(f"{target} FROM _na_stream").unregister("_na_stream")
        self._sizes.append(len(inputs))

    def scores(self) -> Iterator[pl.DataFrame]:
        """Those of each frame that was added, in order."""
        if not self._sizes:
            return
        query, first = self._query(), 0
        at_once = pl.DataFrame(self._cursor.sql(query)).sort("row_id") if sum(self._sizes) <= _ROWS_AT_ONCE else None
        if at_once is None:
            self._cursor.execute(f"CREATE TEMP TABLE _na_scores AS {query}")
        for size in self._sizes:
            yield self._fetched(first, size) if at_once is None else at_once.slice(first, size)
            first += size

    def _query(self) -> str:
        """Every release has `scored`. `score_rows` is quicker, and says how each name was read."""
        with suppress(duckdb.CatalogException):
            self._cursor.execute("FROM _na_order_priors LIMIT 0")
            return "FROM score_rows('nameatlas_input')"
        columns = self._cursor.table("nameatlas_input").columns
        if "name_order" in columns:
            raise NameAtlasError("this release can't be told the order of names: run `nameatlas build predictions`")
        return "SELECT *, row_number() OVER () AS row_id, NULL::BOOLEAN AS family_first FROM scored"

    def _fetched(self, first: int, size: int) -> pl.DataFrame:
        rows = self._cursor.sql(f"FROM _na_scores WHERE row_id > {first} AND row_id <= {first + size}")
        return pl.DataFrame(rows).sort("row_id")


@contextmanager
def whole_column(connection: duckdb.DuckDBPyConnection) -> Iterator[WholeColumn]:
    with scratch_folder() as folder, release_cursor(connection) as cursor:
        cursor.execute(f"SET memory_limit = '{_MEMORY_LIMIT}'; SET temp_directory = {sql_text(folder)}")
        yield WholeColumn(cursor)

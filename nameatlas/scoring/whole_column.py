"""Scoring all the rows of a table in one query, however they arrive, so that no answer depends on a batch's size."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise
from pathlib import Path

import duckdb
import polars as pl

from nameatlas.scoring.queries import ArrowStream
from nameatlas.warehouse.connection import release_cursor
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import scratch_folder
from nameatlas.warehouse.sql import sql_text

# Past this, DuckDB spills to disk.
_MEMORY_LIMIT = "1GB"
# Up to this many rows, planning takes longer than scoring, and memory needs no limit.
SMALL_TABLE = 20_000


class WholeColumn:
    def __init__(self, cursor: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self._cursor, self._scratch = cursor, scratch
        self._sizes: list[int] = []

    def add(self, inputs: pl.DataFrame) -> None:
        if sum(self._sizes) <= SMALL_TABLE < sum(self._sizes) + len(inputs):
            self._cursor.execute(
                f"SET memory_limit = '{_MEMORY_LIMIT}'; SET temp_directory = {sql_text(self._scratch)}"
            )
        self._cursor.register("_na_stream", ArrowStream(inputs))
        target = "INSERT INTO nameatlas_input" if self._sizes else "CREATE TEMP TABLE nameatlas_input AS"
        self._cursor.execute(f"{target} FROM _na_stream").unregister("_na_stream")
        self._sizes.append(len(inputs))

    def scores(self) -> Iterator[pl.DataFrame]:
        """Those of each frame that was added, in order."""
        if not self._sizes:
            return
        try:
            self._cursor.execute("CREATE TEMP TABLE _na_scores AS FROM _na_scores('nameatlas_input')")
        except duckdb.CatalogException:
            self._score_with_an_older_release()
        for first, last in pairwise(accumulate(self._sizes, initial=0)):
            rows = pl.DataFrame(self._cursor.sql(f"FROM _na_scores WHERE row_id > {first} AND row_id <= {last}"))
            yield rows[rows["row_id"].arg_sort()]

    def _score_with_an_older_release(self) -> None:
        """Every release has `scored`. It is slower, and doesn't say how each name was read."""
        if "name_order" in self._cursor.table("nameatlas_input").columns:
            raise NameAtlasError("this release can't be told the order of names: run `nameatlas build predictions`")
        self._cursor.execute(
            "CREATE TEMP TABLE _na_scores AS "
            "SELECT *, row_number() OVER () AS row_id, NULL::BOOLEAN AS family_first FROM scored"
        )


@contextmanager
def whole_column(connection: duckdb.DuckDBPyConnection) -> Iterator[WholeColumn]:
    with scratch_folder() as folder, release_cursor(connection) as cursor:
        yield WholeColumn(cursor, folder)

"""A query's rows and their scores, in two temporary tables that the database joins.

Only the columns that get scored are read out whole. The others keep their types, which a trip through Arrow would not.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import duckdb
import polars as pl
import pyarrow as pa

from nameatlas.databases.database import Database, quoted
from nameatlas.scoring.batches import SCORE_TYPES, added_labels
from nameatlas.scoring.sample import Sample, spread_rows
from nameatlas.warehouse.formats.table import Batch

ROW = "_nameatlas_row"
_ROWS, _SCORES = '"_nameatlas_rows"', '"_nameatlas_scores"'
_TYPES = SCORE_TYPES | {"person": pl.String} | dict.fromkeys((ROW, "person_position", "person_count"), pl.Int64)
_SQL_TYPES = {pl.Float64: "DOUBLE PRECISION", pl.Int64: "BIGINT", pl.String: "TEXT"}


class Staging:
    def __init__(self, database: Database, query: str, added: Sequence[str]) -> None:
        """Runs the query. `added` are the columns that its rows will gain."""
        self._database = database
        numbered = f"SELECT {database.ROW_NUMBER} AS {quoted(ROW)}, people.* FROM ({query}) AS people"
        database.make_temporary(_ROWS, numbered)
        self._schema = database.schema(_ROWS)
        self.columns: list[str] = self._schema.names[1:]
        self.labels = dict(zip(added, map(database.folded, added_labels(added, self.columns)), strict=True))
        self.height = database.count(_ROWS)

    def digest(self) -> object:
        return [self._database.digest(_ROWS, self.columns), self._database.types(_ROWS)]

    def sample(self, release: duckdb.DuckDBPyConnection) -> Sample:
        numbers = ", ".join(str(position + 1) for position in spread_rows(self.height)) or "NULL"
        rows = pl.DataFrame(self._database.read(f"{self._select(self.columns)} WHERE {quoted(ROW)} IN ({numbers})"))
        return Sample(release, self.columns, rows.get_column)

    def batches(self, columns: Iterable[str]) -> Iterator[Batch]:
        """These columns and `ROW`."""
        with self._database.stream(self._select(dict.fromkeys(columns))) as batches:
            yield from (Batch(pl.DataFrame(pa.Table.from_batches([rows]))) for rows in batches)

    def add_scores(self, batches: Iterable[pl.DataFrame]) -> int:
        """Each has `ROW` and the added columns. Returns how many rows they had."""
        types = {name: _TYPES[name] for name in (ROW, *self.labels)}
        empty = ", ".join(f"CAST(NULL AS {_SQL_TYPES[kind]}) AS {quoted(name)}" for name, kind in types.items())
        self._database.make_temporary(_SCORES, f"SELECT {empty} LIMIT 0")
        height = 0
        for rows in _read_ahead(batch.select(*types).cast(pl.Schema(types)).to_arrow() for batch in batches):
            self._database.append(_SCORES, rows)
            height += len(rows)
        return height

    @property
    def scored_query(self) -> str:
        theirs = ", ".join(f"people.{quoted(column)}" for column in self.columns)
        ours = ", ".join(f"scores.{quoted(column)} AS {quoted(label)}" for column, label in self.labels.items())
        return f"SELECT {theirs}, {ours} FROM {_ROWS} AS people JOIN {_SCORES} AS scores USING ({quoted(ROW)})"

    def _select(self, columns: Iterable[str]) -> str:
        return f"SELECT {', '.join([quoted(ROW), *map(self._readable, columns)])} FROM {_ROWS}"

    def _readable(self, column: str) -> str:
        """As text, like a cell of a file. An array of names stays one, so that it can be split."""
        is_list = self._schema.field(column).type == pa.list_(pa.string())
        return quoted(column) if is_list else f"CAST({quoted(column)} AS TEXT) AS {quoted(column)}"


def _read_ahead(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Makes the next while the database takes the last."""
    table = next(tables, None)
    with ThreadPoolExecutor(1) as pool:
        while table is not None:
            coming = pool.submit(next, tables, None)
            yield table
            table = coming.result()

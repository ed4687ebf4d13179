"""Passing frames through the SQL that a release holds."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import duckdb
import polars as pl

from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.queries import through
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.table import Batch, free_label

SCORE_COLUMNS = ("given_name", "country_code", "maleness", "perceived_gender", "basis", "evidence_count", "reason")
SHARE_COLUMNS = ("rows", "scored", "female_share", "female_share_low", "female_share_high")
# Each query has a fixed cost, and its memory grows with its rows.
_QUERY_ROWS = 300_000
_BATCHES_AT_ONCE = 2
# Shares only count the different names, and a number takes less memory than a name.
_SPELLING = pl.when(pl.col("given_name").is_not_null()).then(pl.col("given_name").hash())


def scored_batches(
    connection: duckdb.DuckDBPyConnection, batches: Iterable[Batch], columns: PeopleColumns
) -> Iterator[tuple[Batch, pl.DataFrame]]:
    """Each batch with its `scores`, in order. Two are in hand at once: much of the work takes only one core."""
    with ThreadPoolExecutor(_BATCHES_AT_ONCE) as pool:
        pending = deque[tuple[Batch, Future[pl.DataFrame]]]()
        for batch in batches:
            pending.append((batch, pool.submit(scores, connection, batch.rows, columns)))
            if len(pending) > _BATCHES_AT_ONCE:
                done, found = pending.popleft()
                yield done, found.result()
        yield from ((done, found.result()) for done, found in pending)


def added_labels(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Our columns give way to the user's."""
    return [free_label(label, theirs) for label in ours]


def scores(connection: duckdb.DuckDBPyConnection, rows: pl.DataFrame, columns: PeopleColumns) -> pl.DataFrame:
    """`SCORE_COLUMNS` for each row, in order. Rows that repeat are scored once."""
    inputs = columns.inputs(rows)
    distinct = inputs.unique(maintain_order=True)
    size = math.ceil(len(distinct) / math.ceil(len(distinct) / _QUERY_ROWS)) if len(distinct) else 0
    parts = distinct.iter_slices(size) if size else [distinct]
    found = pl.concat(through(connection, "_na_score", part).sort("_na_row").select(SCORE_COLUMNS) for part in parts)
    if len(distinct) == len(inputs):
        return found
    return inputs.join(distinct.hstack(found), on=inputs.columns, maintain_order="left").select(SCORE_COLUMNS)


def shares(
    connection: duckdb.DuckDBPyConnection,
    batches: Iterable[pl.DataFrame],
    columns: PeopleColumns,
    by: Sequence[str],
    watch: Callable[[pl.DataFrame, pl.DataFrame], None] = lambda rows, found: None,
) -> tuple[pl.DataFrame, pl.Series, pl.DataFrame]:
    """In the order of the groups: their values in the `by` columns, their first rows' numbers, and `SHARE_COLUMNS`.

    `watch` sees each batch with its `scores`.
    """
    keys = [f"key_{number}" for number in range(len(by))]
    parts = []
    for batch, found in scored_batches(connection, map(Batch, batches), columns):
        watch(batch.rows, found)
        values = [batch.rows[column].alias(key) for key, column in zip(keys, by, strict=True)]
        parts.append(found.select(_SPELLING, "maleness").hstack(values))
    people = pl.concat(parts)
    if people.is_empty():
        raise NameAtlasError("the table has no rows, so it has no share of women")
    # A group goes to DuckDB as its first row's number, so that its values keep their types.
    first_row = pl.col("row").first().over(keys) if keys else pl.lit(0, pl.UInt32)
    people = people.with_row_index("row").with_columns(_na_group=first_row)
    found = through(connection, "_na_share", people.select("_na_group", "given_name", "maleness"))
    found = found.hstack([people[key].gather(found["_na_group"]) for key in keys])
    found = found.sort([each for key in keys for each in _natural_order(found[key])] or "_na_group", nulls_last=True)
    groups = pl.DataFrame([found[key].alias(column) for key, column in zip(keys, by, strict=True)])
    return groups, found["_na_group"], found.select(SHARE_COLUMNS)


def _natural_order(key: pl.Series) -> list[pl.Expr]:
    """In a CSV file the numbers are text too, and 9 still comes before 10."""
    column = pl.col(key.name)
    return [column.cast(pl.Float64, strict=False), column] if key.dtype == pl.String else [column]

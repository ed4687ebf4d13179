"""Scoring a table that comes in batches, and its shares of women."""

from collections.abc import Iterable, Iterator, Sequence

import duckdb
import polars as pl

from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.queries import through
from nameatlas.scoring.repair import repaired_text
from nameatlas.scoring.spool import Spool
from nameatlas.scoring.tally import Tally
from nameatlas.scoring.whole_column import whole_column
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.table import Batch, free_label
from nameatlas.warehouse.names.patterns import DAMAGED

SCORE_TYPES = {
    "given_name": pl.String,
    "country_code": pl.String,
    "maleness": pl.Float64,
    "perceived_gender": pl.String,
    "basis": pl.String,
    "evidence_count": pl.Int64,
    "reason": pl.String,
}
SCORE_COLUMNS = tuple(SCORE_TYPES)
SHARE_COLUMNS = ("rows", "scored", "female_share", "female_share_low", "female_share_high")
# Shares only count the different names, and a number takes less memory than a name.
_SPELLING = pl.when(pl.col("given_name").is_not_null()).then(pl.col("given_name").hash())


def scored_batches(
    connection: duckdb.DuckDBPyConnection, batches: Iterable[Batch], columns: PeopleColumns
) -> Iterator[tuple[Batch, pl.DataFrame]]:
    """Each batch with its `scores`, in order. All are read first, since a name is read in the light of its column."""
    with whole_column(connection) as column, Spool() as waiting:
        for batch in batches:
            column.add(_with_repairs(columns.inputs(batch.rows)))
            waiting.add(batch)
        yield from zip(waiting, column.scores(), strict=True)


def _with_repairs(inputs: pl.DataFrame) -> pl.DataFrame:
    """The user's own cells stay as they are: these are the copies that get scored."""
    for cells in inputs.select(pl.col("^(name|given|middle|family)$")):
        if len(damaged := cells.filter(cells.str.contains(DAMAGED)).unique()):
            inputs = inputs.with_columns(cells.replace(damaged, [repaired_text(cell) for cell in damaged]))
    return inputs


def added_labels(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Our columns give way to the user's."""
    return [free_label(label, theirs) for label in ours]


def scores(connection: duckdb.DuckDBPyConnection, rows: pl.DataFrame, columns: PeopleColumns) -> pl.DataFrame:
    """`SCORE_COLUMNS` for each row, in order, and `family_first` where the order of its names was open."""
    [(_, found)] = scored_batches(connection, [Batch(rows)], columns)
    return found


def shares(
    connection: duckdb.DuckDBPyConnection,
    batches: Iterable[pl.DataFrame],
    columns: PeopleColumns,
    by: Sequence[str],
    tally: Tally,
) -> tuple[pl.DataFrame, pl.Series, pl.DataFrame]:
    """In the order of the groups: their values in the `by` columns, their first rows' numbers, and `SHARE_COLUMNS`.

    Each batch is added to `tally`.
    """
    keys = [f"key_{number}" for number in range(len(by))]
    parts = []
    for batch, found in scored_batches(connection, map(Batch, batches), columns):
        tally.add(batch.rows, found)
        values = [batch.rows[column].alias(key) for key, column in zip(keys, by, strict=True)]
        parts.append(found.select(_SPELLING, "country_code", "maleness").hstack(values))
    people = pl.concat(parts)
    if people.is_empty():
        raise NameAtlasError("the table has no rows, so it has no share of women")
    # A group goes to DuckDB as its first row's number, so that its values keep their types.
    first_row = pl.col("row").first().over(keys) if keys else pl.lit(0, pl.UInt32)
    people = people.with_row_index("row").with_columns(_na_group=first_row)
    found = through(connection, "_na_share", people.drop("row", *keys))
    found = found.hstack([people[key].gather(found["_na_group"]) for key in keys])
    found = found.sort([each for key in keys for each in _natural_order(found[key])] or "_na_group", nulls_last=True)
    groups = pl.DataFrame([found[key].alias(column) for key, column in zip(keys, by, strict=True)])
    return groups, found["_na_group"], found.select(SHARE_COLUMNS)


def _natural_order(key: pl.Series) -> list[pl.Expr]:
    """In a CSV file the numbers are text too, and 9 still comes before 10."""
    column = pl.col(key.name)
    return [column.cast(pl.Float64, strict=False), column] if key.dtype == pl.String else [column]

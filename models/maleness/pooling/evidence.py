"""Each kind of evidence on each name, summed for each country, each culture and the world."""

from collections.abc import Iterator

import duckdb
import numpy as np
import polars as pl

from nameatlas.warehouse.evidence.spellings import create_spelling_macros
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql

# Whole numbers of such small parts add up to the same sum in any order.
_PARTS_IN_ONE = 1e8
# Small enough to be summed within the processor's cache.
_BATCH_ROWS = 200_000
# A list that says the very same in this many countries of a culture has said it once, of a region.
_REGION_SIZE = 5


def pooled(connection: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    """Reads `name_totals`, `romanised_totals`, `borrowed_totals` and `given_name_spread`."""
    known = countries().select("culture", "country_code").sort(pl.all())
    places = pl.concat([known.clear(1), known]).with_row_index("position")  # the first is no country
    connection.register("places", places)
    create_spelling_macros(connection)
    connection.execute(read_sql(__file__, "pooled_evidence.sql", {"region_size": _REGION_SIZE}))
    batches = _whole_names(connection.table("sorted_statements"))
    return pl.concat(sums for statements in batches for sums in _summed(statements, places))


def _whole_names(statements: duckdb.DuckDBPyRelation) -> Iterator[pl.DataFrame]:
    """Batches that split no name. They keep the names' order, by which a shard skips the others' evidence."""
    reader = statements.to_arrow_reader(_BATCH_ROWS)
    unfinished = pl.DataFrame(reader.schema.empty_table())
    for batch in reader:
        rows = pl.concat([unfinished, pl.DataFrame(batch)], rechunk=True)
        last_name = (rows["unit"] == rows["unit"][-1]).arg_max() or 0
        yield rows[:last_name]
        unfinished = rows[last_name:]
    yield unfinished


def _summed(statements: pl.DataFrame, places: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Adding up runs of sorted rows takes half the time of a GROUP BY with millions of running totals."""
    keys = statements.select("unit", world=pl.lit("")).hstack(places[statements["position"]])
    terms = statements.select((term * _PARTS_IN_ONE).round().cast(pl.Int64).fill_null(0) for term in _terms())
    for level in ("world", "culture", "country_code"):
        placed = keys.select("unit", place=level)
        starts = placed.select(pl.any_horizontal(pl.all().ne_missing(pl.all().shift())).arg_true()).to_numpy().ravel()
        sums = {term.name: np.add.reduceat(term.to_numpy(), starts) / _PARTS_IN_ONE for term in terms}
        yield placed[starts].hstack(pl.DataFrame(sums).cast(pl.Float32)).drop_nulls("place")


def _terms() -> Iterator[pl.Expr]:
    """What a statement adds to each column."""
    channel, mass = pl.col("channel"), pl.col("mass")
    yield from (pl.col("people"), pl.col("bearers"), ((channel == "web") * pl.col("bearers")).alias("web_bearers"))
    for each in ("count", "listing", "web", "other"):
        yield ((channel == each) * mass).alias(f"{each}_mass")
        yield ((channel == each) * mass * pl.col("male_share")).alias(f"{each}_male")

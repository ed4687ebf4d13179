"""Each kind of evidence on each name, summed for each country, each culture and the world."""

from collections.abc import Iterator

import duckdb
import numpy as np
import polars as pl

from nameatlas.warehouse.evidence.spellings import create_listed_bearers
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql

# Whole numbers of such small parts add up to the same sum in any order.
_PARTS_IN_ONE = 1e8
# The names are summed a slice at a time, to save memory.
_SLICES = 8
# A list that says the very same in this many countries of a culture has said it once, of a region.
_REGION_SIZE = 5


def pooled(connection: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    """Reads `name_totals`, `romanised_totals`, `borrowed_totals` and `given_name_spread`."""
    known = countries().select("culture", "country_code").sort(pl.all())
    places = pl.concat([known.clear(1), known]).with_row_index("position")  # the first is no country
    connection.register("places", places)
    create_listed_bearers(connection)
    connection.execute(read_sql(__file__, "pooled_evidence.sql", {"region_size": _REGION_SIZE}))
    slices = (connection.sql(f"FROM sorted_statements({number}, {_SLICES})").pl() for number in range(_SLICES))
    return pl.concat(sums for statements in slices for sums in _summed(statements, places))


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

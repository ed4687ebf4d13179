"""Each kind of evidence on each name, summed for each country, each culture and the world."""

from collections.abc import Iterator

import duckdb
import numpy as np
import polars as pl

from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.sql import read_sql

# Whole numbers of such small parts add up to the same sum in any order.
_PARTS_IN_ONE = 1e8


def pooled(connection: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    """Reads `name_totals`, `romanised_totals` and `given_name_spread`. The world's rows come first.

    Adding up runs of sorted rows takes half the time of a GROUP BY, whose millions of running totals miss every cache.
    """
    nowhere = pl.DataFrame({"culture": [None], "country_code": [None]}, {"culture": str, "country_code": str})
    places = pl.concat([nowhere, countries().select(nowhere.columns).sort(nowhere.columns)]).with_row_index("position")
    connection.register("places", places)
    statements = connection.sql(read_sql(__file__, "pooled_evidence.sql")).pl()
    position = statements["position"]
    levels = [
        pl.repeat("", statements.height, eager=True),
        *(places[each].gather(position) for each in nowhere.columns),
    ]
    starts_unit = statements["unit"].ne_missing(statements["unit"].shift())
    starts = [(starts_unit | place.ne_missing(place.shift())).arg_true().to_numpy() for place in levels]
    sums = {
        name: np.concatenate([np.add.reduceat(parts, each) / _PARTS_IN_ONE for each in starts], dtype=np.float32)
        for name, parts in _terms(statements)
    }
    keys = pl.concat(
        pl.DataFrame({"unit": statements["unit"], "place": place})[each]
        for place, each in zip(levels, starts, strict=True)
    )
    return keys.with_columns(**sums).drop_nulls("place")


def _terms(statements: pl.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """What each statement adds to each column."""
    channel, mass = pl.col("channel"), pl.col("mass")
    terms = {
        "people": pl.col("people"),
        "bearers": pl.col("bearers"),
        "web_bearers": (channel == "web") * pl.col("bearers"),
    }
    for each in ("count", "listing", "web", "other"):
        terms[f"{each}_mass"] = (channel == each) * mass
        terms[f"{each}_male"] = (channel == each) * mass * pl.col("male_share")
    for name, term in terms.items():
        yield name, statements.select((term * _PARTS_IN_ONE).round().cast(pl.Int64).fill_null(0)).to_series().to_numpy()

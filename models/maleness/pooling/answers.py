"""Scores one shard of the names: in each country that has evidence, across the grid, and worldwide."""

from itertools import chain

import duckdb
import polars as pl

from nameatlas.models.maleness.pooling.model import Pooling
from nameatlas.models.maleness.pooling.questions import Questions
from nameatlas.warehouse.names.countries import countries

_BATCH_ROWS = 250_000
_KEY = ["name_id", "place"]
_BASIS = pl.Enum(["country", "world"])


def score_names(
    questions: Questions, grid_names: duckdb.DuckDBPyRelation, lookalikes: pl.DataFrame, pooling: Pooling
) -> pl.DataFrame:
    """In the order of the names, and then of the countries. Names and places are numbers until the end, for speed."""
    places = pl.Enum([*countries()["country_code"], *countries()["culture"].unique().sort()])
    asked = _scored(questions.by_country(grid_names), pooling, places)
    misled = asked.join(_places_misled(lookalikes, questions.names, places), on=_KEY, how="semi").select(_KEY)
    by_country = asked.join(misled, on=_KEY, how="anti")
    anywhere = _scored(questions.without_country(), pooling, places)
    # Worldwide, a bearer is drawn from the countries where the name is borne. The power tempers the lists' sizes.
    weight = pl.col("own_bearers") ** 0.7 + pl.col("place").is_null()
    mixed = (
        pl.concat([by_country.filter(pl.col("own_bearers") > 0), anywhere])
        .sort(_KEY)  # so that the sums are the same in every build
        .group_by("name_id")
        .agg(maleness=(weight * pl.col("maleness")).sum() / weight.sum())
    )
    worldwide = anywhere.update(mixed, on="name_id")
    stand_ins = misled.join(worldwide.drop("place"), on="name_id").select(worldwide.columns)
    answers = pl.concat([by_country, stand_ins, worldwide]).select(
        *_KEY,
        pl.col("maleness").clip(0.0001, 0.9999).round(4),
        pl.col("evidence_count").round(),
        basis=pl.when("has_own_evidence").then(pl.lit("country", _BASIS)).otherwise(pl.lit("world", _BASIS)),
    )
    rows = _in_every_country(answers, places).sort(_KEY, nulls_last=True)
    return rows.with_columns(name_key=questions.names.gather(rows["name_id"]), country_code="place")


def _places_misled(lookalikes: pl.DataFrame, names: pl.Series, places: pl.Enum) -> pl.DataFrame:
    """Where a name's evidence is of another name: in those countries, and in the cultures that lean on them."""
    named = lookalikes.join(names.to_frame("name_key").with_row_index("name_id"), on="name_key")
    placed = named.join(countries(), on="country_code")
    return pl.concat(placed.select("name_id", place=pl.col(each).cast(places)) for each in ("country_code", "culture"))


def _in_every_country(answers: pl.DataFrame, places: pl.Enum) -> pl.DataFrame:
    """A culture's answer goes to those of its countries that have none of their own."""
    members = countries().select(place="culture", member="country_code").cast(places)
    own = answers.join(members, on="place", how="anti")
    lent = answers.join(members, on="place").with_columns(place="member").drop("member")
    return pl.concat([own, lent.join(own, on=_KEY, how="anti")])


def _scored(features: duckdb.DuckDBPyRelation, pooling: Pooling, places: pl.Enum) -> pl.DataFrame:
    kept = (
        pl.col("name_id", "has_own_evidence", "evidence_count"),
        pl.col("country_code").cast(places).alias("place"),
        pl.col("own_bearers").cast(pl.Float64),
    )
    reader = features.to_arrow_reader(_BATCH_ROWS)
    batches = (pl.DataFrame(batch) for batch in chain([reader.schema.empty_table()], reader))
    return pl.concat(rows.select(*kept, maleness=pl.Series(pooling.maleness(rows))) for rows in batches)

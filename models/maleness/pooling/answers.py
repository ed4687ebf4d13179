"""Scores one shard of the names: in each country that has evidence, across the grid, and worldwide."""

from itertools import chain

import duckdb
import polars as pl

from nameatlas.models.maleness.pooling.model import Pooling
from nameatlas.models.maleness.pooling.questions import Questions

_BATCH_ROWS = 250_000


def score_names(questions: Questions, grid_names: duckdb.DuckDBPyRelation, pooling: Pooling) -> pl.DataFrame:
    by_country = _scored(questions.by_country(grid_names), pooling)
    anywhere = _scored(questions.without_country(), pooling)
    # Worldwide, a bearer is drawn from the countries where the name is borne. The power tempers the lists' sizes.
    weight = pl.col("own_bearers") ** 0.7 + pl.col("country_code").is_null()
    mixed = (
        pl.concat([by_country.filter(pl.col("own_bearers") > 0), anywhere])
        .sort("name_key", "country_code")  # so that the sums are the same in every build
        .group_by("name_key")
        .agg(maleness=(weight * pl.col("maleness")).sum() / weight.sum())
    )
    return pl.concat([by_country, anywhere.update(mixed, on="name_key")]).with_columns(
        pl.col("maleness").clip(0.0001, 0.9999).round(4),
        pl.col("evidence_count").round(),
        basis=pl.when("has_own_evidence").then(pl.lit("country")).otherwise(pl.lit("world")),
    )


def _scored(features: duckdb.DuckDBPyRelation, pooling: Pooling) -> pl.DataFrame:
    kept = (
        pl.col("name_key", "country_code", "has_own_evidence", "evidence_count"),
        pl.col("own_bearers").cast(pl.Float64),
    )
    reader = features.to_arrow_reader(_BATCH_ROWS)
    batches = (pl.DataFrame(batch) for batch in chain([reader.schema.empty_table()], reader))
    return pl.concat(rows.select(*kept, maleness=pl.Series(pooling.maleness(rows))) for rows in batches)

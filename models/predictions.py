"""Scores one shard of the names: in each country that has evidence, across the grid, and worldwide."""

from itertools import chain

import duckdb
import polars as pl

from nameatlas.models.character_net import CharacterNet
from nameatlas.models.pooling import Pooling
from nameatlas.models.pooling_inputs import FEATURES, ask

_BATCH_ROWS = 250_000
_COUNTRY_PAIRS = """
    SELECT name_key, place AS country_code, false AS hides_web
    FROM name_facts AS world JOIN sums AS own USING (unit)
    WHERE length(place) = 2 AND (own.count_mass + own.listing_mass > 0 OR own.web_bearers > world.web_bearers / 10)
        AND name_key NOT IN (SELECT name_key FROM common_names)
    UNION ALL
    SELECT name_key, country_code, false FROM common_names SEMI JOIN name_facts USING (name_key), countries"""
_WITHOUT_COUNTRY = """
    CREATE OR REPLACE TEMP VIEW no_country AS
    SELECT name_key, NULL::VARCHAR AS country_code, false AS hides_web, NULL::FLOAT AS net_odds FROM name_facts"""


def score_names(connection: duckdb.DuckDBPyConnection, net: CharacterNet, pooling: Pooling) -> pl.DataFrame:
    ask(connection, _COUNTRY_PAIRS, net)
    by_country = _scored(connection, FEATURES, pooling)
    connection.execute(_WITHOUT_COUNTRY)
    anywhere = _scored(connection, "FROM pooling_features('no_country')", pooling)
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


def _scored(connection: duckdb.DuckDBPyConnection, features: str, pooling: Pooling) -> pl.DataFrame:
    kept = (
        pl.col("name_key", "country_code", "has_own_evidence", "evidence_count"),
        pl.col("own_bearers").cast(pl.Float64),
    )
    reader = connection.sql(features).to_arrow_reader(_BATCH_ROWS)
    batches = (pl.DataFrame(batch) for batch in chain([reader.schema.empty_table()], reader))
    return pl.concat(rows.select(*kept, maleness=pl.Series(pooling.maleness(rows))) for rows in batches)

"""Measuring the answer that a release gives to a name that no source knows, with the macros that give it."""

import duckdb
import numpy as np
import polars as pl

from nameatlas.models.bangla.distillation import Distiller
from nameatlas.models.bangla.evaluation import fold_metrics, folds_of
from nameatlas.models.bangla.sounds import BANGLA
from nameatlas.models.metrics import calibration_curve, calibration_error, score_metrics
from nameatlas.warehouse.names.countries import countries

_SCORES = """
    WITH spelt AS MATERIALIZED (
        SELECT row, culture, _na_spelling(name_key, coalesce(joins_syllables, false)) AS spelling
        FROM asked LEFT JOIN countries USING (country_code)
    )
    SELECT _na_score_of(log_odds) FROM spelt JOIN _na_spelling_odds('spelt', 'weights') AS odds
        ON odds.spelling = spelt.spelling AND odds.culture IS NOT DISTINCT FROM spelt.culture
    ORDER BY row"""


def maleness_if_unknown(connection: duckdb.DuckDBPyConnection, rows: pl.DataFrame, weights: pl.DataFrame) -> np.ndarray:
    """For each one-word `name_key` in its `country_code`."""
    connection.register("asked", rows.select("name_key", "country_code").with_row_index("row"))
    connection.register("countries", countries())
    connection.register("weights", weights)
    return connection.sql(_SCORES).pl().to_series().to_numpy()


def world_metrics(
    connection: duckdb.DuckDBPyConnection, training_set: pl.LazyFrame, weights: pl.DataFrame
) -> dict[str, float]:
    """On the test rows that have a country. A release cuts names at a space, and Bangla has its own weights."""
    has_these_weights = ~pl.col("name_key").str.contains(f"[ {BANGLA}]")
    rows = training_set.filter(has_these_weights, split="test").drop_nulls("country_code").collect()
    if rows.is_empty():
        return {"rows": 0}
    outcomes = rows["source_maleness"].to_numpy(), maleness_if_unknown(connection, rows, weights), np.ones(rows.height)
    miscalibration = calibration_error(calibration_curve(*outcomes))
    return score_metrics(*outcomes) | {"calibration_error": miscalibration, "rows": rows.height}


def bangla_metrics(
    connection: duckdb.DuckDBPyConnection, labelled: pl.DataFrame, teachers: pl.DataFrame, weights: pl.DataFrame
) -> dict[str, float]:
    """Each fold's given names, by weights distilled from the scores in `teachers` that were made without that fold.

    Those weights take the place of the Bangla ones among the release's, and like them lose the smallest.
    """
    distiller, size = Distiller(teachers["name_key"]), pl.col("weight").abs()
    others = weights.filter(~pl.col("feature").str.contains(BANGLA))
    least = weights.select(size.min()).item()
    scores = []
    for tested in folds_of(labelled):
        distilled = distiller.weights(teachers.filter(fold=tested["fold"][0])).filter(size >= least)
        given_names = tested.select(name_key="given", country_code=pl.lit("BD"))
        scores.append(
            maleness_if_unknown(connection, given_names, pl.concat([others, distilled], how="vertical_relaxed"))
        )
    return fold_metrics(labelled, scores)

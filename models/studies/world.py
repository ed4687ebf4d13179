"""The world study: the published LSTM, an average score and our character model, on the same test names."""

from collections.abc import Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np
import polars as pl

from nameatlas.models.metrics import calibration_curve, metric_rows, score_metrics
from nameatlas.models.studies.character_model import CharacterModel
from nameatlas.models.studies.country_lstm import train_and_score
from nameatlas.models.studies.probes import probes
from nameatlas.models.studies.workers import workers
from nameatlas.warehouse.errors import MissingInputError
from nameatlas.warehouse.tables.evidence import SPLITS

PUBLISHED, OURS, SAME_ROWS, BASELINE = "published_lstm", "nameatlas", "nameatlas_same_rows", "average_score"
_MOST_EPOCHS = 30
# What the default build can afford: the rows in one epoch, in all epochs, and in the check after each.
_EPOCH_ROWS, _TRAINED_ROWS, _VALIDATION_ROWS = 750_000, 3_000_000, 60_000


@dataclass(frozen=True)
class WorldStudy:
    metrics: pl.DataFrame
    curves: pl.DataFrame
    calibration: pl.DataFrame
    probes: pl.DataFrame


def study_rows(training_set: pl.LazyFrame) -> pl.DataFrame:
    """The rows that have a country or, where no source has one, all rows."""
    columns = training_set.select("name_key", "country_code", "source_maleness", "split")
    rows = columns.drop_nulls("country_code").collect()
    rows = columns.collect() if rows.is_empty() else rows
    if rows["split"].n_unique() < len(SPLITS):
        raise MissingInputError("the training set has too few names to fill its three splits")
    return rows


def compare_models(rows: pl.DataFrame, ours: CharacterModel, seed: int, full: bool) -> WorldStudy:
    # As published: the same shares, but drawn by row, so that one name can be on both sides. That run only
    # shows what the split is worth, so it keeps the default budget.
    splits = {"name": rows} | ({"row": rows.with_columns(pl.col("split").shuffle(seed))} if full else {})
    test, probed = rows.filter(split="test"), probes()
    with workers(len(splits)) as pool:
        runs = {by: _train_published(pool, each, seed, full and by == "name") for by, each in splits.items()}
        validation = _at_most(rows.filter(split="validation"), _VALIDATION_ROWS, seed)
        ours = ours.mixed_on(validation)
        same_rows = CharacterModel.trained(_taught(rows, seed, full), seed).mixed_on(validation)
        scores = {
            BASELINE: _average_score(rows.filter(split="train"), test),
            OURS: ours.maleness(test),
            SAME_ROWS: same_rows.maleness(test),
        }
        trained = {by: run.result() for by, run in runs.items()}
    curves, published = trained["name"]
    scores[PUBLISHED] = published["test"]
    metrics = [_test_metrics(test, scores), metric_rows(PUBLISHED, "world", "train", {"epochs": curves.height})]
    if full:
        by_row = _measured(splits["row"].filter(split="test"), trained["row"][1]["test"])
        metrics.append(metric_rows(PUBLISHED, "world_by_row", "test", by_row))
    return WorldStudy(
        pl.concat(metrics),
        pl.concat(history.with_columns(model=pl.lit(f"split by {by}")) for by, (history, _) in trained.items()),
        pl.concat(_calibration(model, test, scores[model]) for model in (PUBLISHED, OURS)),
        probed.with_columns(
            trained_on=pl.col("name_key").is_in(rows.filter(split="train")["name_key"].implode()),
            **{PUBLISHED: published["probes"], OURS: ours.maleness(probed)},
        ),
    )


def _train_published(pool: Executor, rows: pl.DataFrame, seed: int, full: bool) -> Future:
    train, validation, epochs = _taught(rows, seed, full), rows.filter(split="validation"), _MOST_EPOCHS
    if not full:
        validation = _at_most(validation, _VALIDATION_ROWS, seed)
        epochs = min(epochs, _TRAINED_ROWS // train.height)
    scored = {"test": rows.filter(split="test"), "probes": probes()}
    return pool.submit(train_and_score, train, validation, scored, epochs, seed)


def _taught(rows: pl.DataFrame, seed: int, full: bool) -> pl.DataFrame:
    train = rows.filter(split="train")
    return train if full else _at_most(train, _EPOCH_ROWS, seed)


def _at_most(rows: pl.DataFrame, count: int, seed: int) -> pl.DataFrame:
    return rows.sample(count, seed=seed) if rows.height > count else rows


def _average_score(train: pl.DataFrame, test: pl.DataFrame) -> np.ndarray:
    means = train.group_by("country_code").agg(average=pl.col("source_maleness").mean().round(6))
    averaged = test.join(means, on="country_code", how="left", nulls_equal=True, maintain_order="left")
    return averaged["average"].fill_null(0.5).to_numpy()


def _measured(rows: pl.DataFrame, scores: np.ndarray) -> dict[str, float]:
    return score_metrics(rows["source_maleness"].to_numpy(), scores) | {"rows": rows.height}


def _test_metrics(test: pl.DataFrame, scores: Mapping[str, np.ndarray]) -> pl.DataFrame:
    """Overall as dataset `world`, and by country as `world_FR` and so on."""
    scored = test.with_columns(**scores)
    countries = scored.drop_nulls("country_code").sort("country_code", maintain_order=True).partition_by("country_code")
    datasets = {"world": scored} | {f"world_{rows['country_code'][0]}": rows for rows in countries}
    return pl.concat(
        metric_rows(model, dataset, "test", _measured(rows, rows[model].to_numpy()))
        for dataset, rows in datasets.items()
        for model in scores
    )


def _calibration(model: str, test: pl.DataFrame, scores: np.ndarray) -> pl.DataFrame:
    curve = calibration_curve(test["source_maleness"].to_numpy(), scores, np.ones(test.height))
    return curve.with_columns(model=pl.lit(model))

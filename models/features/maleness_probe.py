"""What the features know of gender: XGBoost on every column but the two that hold the answer."""

import zlib

import numpy as np
import polars as pl
from xgboost import XGBRegressor

from nameatlas.warehouse.tables.columns import FOLDS
from nameatlas.warehouse.tables.features import COUNTRY_SHARES, FEMALE_SHARE, MALE_SHARE

DATASET = "name_features"
TEST_FOLD = 0


def probe_inputs(features: np.ndarray) -> np.ndarray:
    return features[:, COUNTRY_SHARES.start :]


def fit_probe(names: pl.DataFrame, seed: int) -> tuple[XGBRegressor, pl.DataFrame]:
    """The model, and its metrics on the test fold beside those of always guessing the average."""
    features = names["features"].to_numpy()
    folds = np.array([zlib.crc32(key.encode()) % FOLDS for key in names["name_key"]])
    inputs, male = probe_inputs(features), features[:, MALE_SHARE]
    recorded = male + features[:, FEMALE_SHARE] > 0
    train, test = recorded & (folds != TEST_FOLD), recorded & (folds == TEST_FOLD)
    model = XGBRegressor(
        objective="reg:logistic",
        n_estimators=200,
        learning_rate=0.1,
        max_depth=5,
        max_bin=32,
        colsample_bytree=0.25,
        random_state=seed,
    ).fit(inputs[train], male[train])
    guesses = {"embedding_xgboost": model.predict(inputs)[test], "average": np.full(test.sum(), male[train].mean())}
    rows = [(name, DATASET, "test", *each) for name, guess in guesses.items() for each in _scores(male[test], guess)]
    return model, pl.DataFrame(rows, ["model", "dataset", "split", "metric", "value"], orient="row")


def _scores(truth: np.ndarray, guess: np.ndarray) -> list[tuple[str, float]]:
    errors = {"mse": (guess - truth) ** 2, "mae": abs(guess - truth), "accuracy": (guess > 0.5) == (truth > 0.5)}
    return [(metric, float(values.mean())) for metric, values in errors.items() if len(values)]

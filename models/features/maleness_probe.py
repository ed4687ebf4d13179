"""What the features know of gender: XGBoost on every column but the two that hold the answer."""

import numpy as np
import polars as pl
from xgboost import XGBRegressor

from nameatlas.models.metrics import metric_rows, score_metrics
from nameatlas.warehouse.evidence.folds import names_with_folds
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.tables.evidence import SPLITS
from nameatlas.warehouse.tables.features import COUNTRY_SHARES, FEMALE_SHARE, MALE_SHARE, NAME_FEATURES


def fit_probe(names: pl.DataFrame, seed: int) -> tuple[XGBRegressor, pl.DataFrame]:
    """The model, and its metrics on the test fold beside those of always guessing the average."""
    features = names["features"].to_numpy()
    inputs, male = features[:, COUNTRY_SHARES.start :], features[:, MALE_SHARE]
    recorded, unseen = male + features[:, FEMALE_SHARE] > 0, _is_for_testing(names)
    train, test = recorded & ~unseen, recorded & unseen
    model = XGBRegressor(
        objective="reg:logistic",
        n_estimators=200,
        learning_rate=0.1,
        max_depth=5,
        max_bin=32,
        colsample_bytree=0.25,
        random_state=seed,
        n_jobs=1,  # the map is drawn meanwhile, and threads that share a core wait on each other
    ).fit(inputs[train], male[train])
    guesses = {"embedding_xgboost": model.predict(inputs)[test], "average": np.full(test.sum(), male[train].mean())}
    scores = {name: score_metrics(male[test], guess) for name, guess in guesses.items()}
    return model, pl.concat(metric_rows(name, NAME_FEATURES.name, "test", each) for name, each in scores.items())


def _is_for_testing(names: pl.DataFrame) -> np.ndarray:
    with engine() as connection:
        connection.register("names", names.select("name_key"))
        folds = connection.sql(names_with_folds(connection, "FROM names")).pl()
    tested = folds.filter(pl.col("fold").is_in(SPLITS["test"]) | pl.col("held_out"))
    return names["name_key"].is_in(tested["name_key"].implode()).to_numpy()

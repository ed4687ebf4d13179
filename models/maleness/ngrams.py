"""The character n-gram model: a logistic regression whose weights score unseen names in SQL."""

from dataclasses import dataclass

import duckdb
import numpy as np
import polars as pl
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import expit

from nameatlas.models.maleness.ngram_counts import Windows, counts, world_windows
from nameatlas.models.metrics import score_metrics

_LEAST_USES = 4
_EPOCHS = 8
_BATCHES = 60
_RATE = 0.1
# Adagrad's starting accumulator. It keeps the first steps of a rare feature small, which is its regularisation.
_CAUTION = 1.0


@dataclass(frozen=True)
class Design:
    """Examples and their features, which are those of the macro that will apply the weights."""

    features: pl.Series
    matrix: sparse.csr_matrix
    examples: pl.DataFrame

    @classmethod
    def of(cls, connection: duckdb.DuckDBPyConnection, examples: pl.DataFrame, seed: int) -> "Design":
        # Hiding some cultures makes the worldwide weights a calibrated answer on their own.
        hidden = pl.Series(np.random.default_rng(seed).random(examples.height) < 0.3)
        rows = examples.select("spelling", culture=pl.when(~hidden).then("culture"))
        connection.register("example_rows", rows.with_row_index("row"))
        ends = connection.sql("SELECT row, unnest(_na_culture_features(spelling, culture)) AS text FROM example_rows")
        parts = [*world_windows(rows["spelling"]), Windows.of(ends.pl(), rows.height)]
        uses = pl.concat(part.feature_uses() for part in parts).group_by("feature").agg(pl.sum("uses"))
        features = uses.filter(pl.col("uses") >= _LEAST_USES)["feature"].sort()
        return cls(features, counts(parts, features), examples)

    def fit(self, chosen: pl.Series, seed: int) -> np.ndarray:
        """Adagrad on the chosen examples. It takes soft targets, and a few passes where L-BFGS needs a hundred."""
        targets, importance = (self.examples[column].to_numpy().astype(np.float32) for column in ("target", "weight"))
        shuffled = np.random.default_rng(seed).permutation(chosen.arg_true().to_numpy())
        batches = [(rows, self.matrix[rows]) for rows in np.array_split(shuffled, _BATCHES)]
        weights = np.zeros(len(self.features), np.float32)
        squares = np.full_like(weights, _CAUTION)
        for rows, batch in batches * _EPOCHS:
            gradient = batch.T @ ((expit(batch @ weights) - targets[rows]) * importance[rows])
            squares += gradient**2
            weights -= _RATE * gradient / np.sqrt(squares)
        return weights

    def metrics(self, weights: np.ndarray, chosen: pl.Series) -> dict[str, float]:
        return score_metrics(*self._outcomes(weights, chosen)) | {"rows": int(chosen.sum())}

    def calibration_slope(self, weights: np.ndarray, chosen: pl.Series) -> float:
        """The factor on the weights that fits best on examples that they were not trained on."""
        if not chosen.any():
            return 1.0
        targets, log_odds = (
            self.examples["target"].filter(chosen).to_numpy(),
            (self.matrix @ weights)[chosen.to_numpy()],
        )
        return float(
            minimize_scalar(
                lambda slope: score_metrics(targets, expit(slope * log_odds))["log_loss"], bounds=(0.5, 2)
            ).x
        )

    def _outcomes(self, weights: np.ndarray, chosen: pl.Series) -> tuple[np.ndarray, np.ndarray]:
        return self.examples["target"].filter(chosen).to_numpy(), expit(self.matrix @ weights)[chosen.to_numpy()]

"""The character n-gram model: a logistic regression whose weights score unseen names in SQL."""

from dataclasses import dataclass

import duckdb
import numpy as np
import polars as pl
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import expit

from nameatlas.models.metrics import score_metrics

_LEAST_USES = 4
_EPOCHS = 8
_BATCHES = 60
_RATE = 0.1
# Adagrad's starting accumulator. It keeps the first steps of a rare feature small, which is its regularisation.
_CAUTION = 1.0
_ROWS_PER_QUERY = 200_000


@dataclass(frozen=True)
class Design:
    """Examples and their features, extracted by the macro that will apply the weights."""

    features: pl.Series
    matrix: sparse.csr_matrix
    examples: pl.DataFrame

    @classmethod
    def of(cls, connection: duckdb.DuckDBPyConnection, examples: pl.DataFrame, seed: int) -> "Design":
        # Hiding some cultures makes the worldwide weights a calibrated answer on their own.
        hidden = pl.Series(np.random.default_rng(seed).random(examples.height) < 0.3)
        rows = examples.select("spelling", culture=pl.when(~hidden).then("culture"))
        pieces = "SELECT row, unnest(_na_features(spelling, culture)) AS feature FROM example_rows"
        connection.register("example_rows", rows.with_row_index("row"))
        connection.execute(
            f"""CREATE OR REPLACE TEMP TABLE vocabulary AS
                SELECT feature, (row_number() OVER (ORDER BY feature) - 1)::INT AS position
                FROM ({pieces}) GROUP BY feature HAVING count(*) >= {_LEAST_USES}"""
        )
        features = connection.sql("SELECT feature FROM vocabulary ORDER BY position").pl()["feature"]
        blocks = []
        # The hash table belongs on the vocabulary, but DuckDB can't tell how many pieces there will be.
        connection.execute("SET disabled_optimizers = 'build_side_probe_side,join_order'")
        for block in rows.iter_slices(_ROWS_PER_QUERY):
            connection.register("example_rows", block.with_row_index("row"))
            cells = connection.sql(f"SELECT row, position FROM ({pieces}) JOIN vocabulary USING (feature)").fetchnumpy()
            ones = np.ones(len(cells["row"]), np.float32)
            blocks.append(sparse.csr_matrix((ones, (cells["row"], cells["position"])), (block.height, len(features))))
        return cls(features, sparse.vstack(blocks, format="csr"), examples)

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

"""How close scores come to targets, both from 0 to 1."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from nameatlas.warehouse.tables.reports import MODEL_METRICS


def score_metrics(targets: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> dict[str, float]:
    """Accuracy is over the rows whose target takes a side; it is left out if none does."""
    if not len(targets):
        return {}
    weights = np.ones(len(targets)) if weights is None else weights
    clipped = np.clip(scores.astype(np.float64), 1e-7, 1 - 1e-7)
    losses = {
        "mse": (scores - targets) ** 2,
        "mae": np.abs(scores - targets),
        "log_loss": -(targets * np.log(clipped) + (1 - targets) * np.log1p(-clipped)),
    }
    metrics = {name: float(np.average(loss, weights=weights)) for name, loss in losses.items()}
    if (sided := targets != 0.5).any():
        metrics["accuracy"] = float(np.average(((scores > 0.5) == (targets > 0.5))[sided], weights=weights[sided]))
    return metrics


def calibration_curve(targets: np.ndarray, scores: np.ndarray, weights: np.ndarray, bins: int = 10) -> pl.DataFrame:
    """The mean score and the mean target in bins of equal width, with each bin's share of the weight."""
    rows = pl.DataFrame({"predicted": scores, "observed": targets, "weight": weights}).cast(pl.Float64)
    weight = pl.col("weight")
    return (
        rows.group_by(bin=(pl.col("predicted") * bins).floor().clip(0, bins - 1))
        .agg((pl.col("predicted", "observed") * weight).sum() / weight.sum(), weight.sum() / float(weights.sum()))
        .sort("bin")
        .drop("bin")
    )


def calibration_error(curve: pl.DataFrame) -> float:
    return float(((curve["predicted"] - curve["observed"]).abs() * curve["weight"]).sum())


def metric_rows(model: str, dataset: str, split: str, metrics: Mapping[str, float]) -> pl.DataFrame:
    """Rows for `model_metrics`."""
    rows = [(model, dataset, split, metric, float(value)) for metric, value in metrics.items()]
    return pl.DataFrame(rows, MODEL_METRICS.schema, orient="row")

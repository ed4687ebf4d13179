"""The paper's measures of a model of Bangla names, on one split or over the folds."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from nameatlas.models.bangla.labelled import without_given_names
from nameatlas.models.metrics import score_metrics


def paper_metrics(tested: pl.DataFrame, maleness: np.ndarray) -> dict[str, float]:
    """Female is the positive class, as in the paper. Longer names are mostly men's, so lone words are scored apart."""
    male, lone = tested["male"].to_numpy(), ~tested["name_key"].str.contains(" ").to_numpy()
    shared = score_metrics(male, maleness)
    precision, recall, f1, _ = precision_recall_fscore_support(
        male == 0, maleness <= 0.5, average="binary", zero_division=0
    )
    metrics = {"accuracy": shared["accuracy"], "precision": precision, "recall": recall, "f1": f1}
    if len(set(male)) == 2:
        metrics["roc_auc"] = roc_auc_score(male, maleness)
    if lone.any():
        metrics["accuracy_one_word"] = score_metrics(male[lone], maleness[lone])["accuracy"]
    return metrics | {"loss": shared["log_loss"]}


def fold_splits(labelled: pl.DataFrame) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    """For each fold, the names that hold none of its given names, and its own."""
    return [(without_given_names(labelled, tested), tested) for tested in folds_of(labelled)]


def folds_of(labelled: pl.DataFrame) -> list[pl.DataFrame]:
    return labelled.sort("fold", maintain_order=True).partition_by("fold")


def fold_metrics(labelled: pl.DataFrame, scores: Sequence[np.ndarray]) -> dict[str, float]:
    """Each measure over all names, from each fold's `scores`, with a 95% interval from the spread of the folds."""
    folds = folds_of(labelled)
    by_fold = pl.DataFrame([paper_metrics(fold, each) for fold, each in zip(folds, scores, strict=True)])
    metrics = paper_metrics(pl.concat(folds), np.concatenate(scores))
    for name, spread in by_fold.to_dict().items():
        values = spread.drop_nulls().to_numpy()
        margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
        ceiling = np.inf if name == "loss" else 1
        metrics |= {f"{name}_low": max(metrics[name] - margin, 0), f"{name}_high": min(metrics[name] + margin, ceiling)}
    return metrics

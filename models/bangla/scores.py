"""Our Bangla model from end to end: how well it does on unseen names, and its score for every known one."""

import polars as pl

from nameatlas.models.bangla.classifier import Classifier
from nameatlas.models.bangla.clues import word_clues
from nameatlas.models.bangla.evaluation import fold_metrics, fold_splits, paper_metrics
from nameatlas.models.bangla.labelled import DATASET, without_given_names
from nameatlas.models.bangla.sounds import BANGLA
from nameatlas.models.bangla.witnesses import witnesses
from nameatlas.models.metrics import metric_rows

# A listed name follows its label; the model says how firmly.
_LABEL_WEIGHT = 0.85


def known_names(names: pl.LazyFrame) -> pl.Series:
    return names.select("name_key").filter(pl.col("name_key").str.contains(BANGLA)).collect().to_series().sort()


def clues_without_the_list(statements: pl.DataFrame, labelled: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    """Hiding the whole list from the other sources hides each test fold, so one set of clues serves all folds."""
    words = pl.concat([labelled["name_key"], names]).str.split(" ").explode(empty_as_null=False)
    return word_clues(words, witnesses(statements, hidden=labelled["name_key"]))


def evaluated(model: str, classifier: Classifier, labelled: pl.DataFrame) -> pl.DataFrame:
    """Rows for `model_metrics`: over the folds, and on the paper's split with the rows that its nets learn from."""
    by_fold = [classifier.maleness(others, tested["name_key"]) for others, tested in fold_splits(labelled)]
    scored = labelled.with_columns(maleness=classifier.maleness(labelled.filter(split="train"), labelled["name_key"]))
    splits = {split: scored.filter(split=split) for split in ("validation", "test")}
    metrics = {split: paper_metrics(rows, rows["maleness"].to_numpy()) for split, rows in splits.items()}
    metrics["cv"] = fold_metrics(labelled, by_fold)
    return pl.concat(metric_rows(model, DATASET, *each) for each in metrics.items())


def scored(classifier: Classifier, labelled: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    """`name_key` and `maleness` for `names`."""
    scores = pl.DataFrame({"name_key": names, "model": classifier.maleness(labelled, names)})
    labels = labelled.group_by("name_key").agg(pl.col("male").mean())
    blended = _LABEL_WEIGHT * pl.col("male") + (1 - _LABEL_WEIGHT) * pl.col("model")
    return scores.join(labels, on="name_key", how="left", maintain_order="left").select(
        "name_key", maleness=pl.coalesce(blended, "model").round(4)
    )


def scored_without_each_fold(classifier: Classifier, labelled: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    """`scored` for each `fold`, as it would be if no source had that fold's given names."""
    return pl.concat(
        scored(classifier, others, without_given_names(names.to_frame("name_key"), tested)["name_key"]).with_columns(
            fold=tested["fold"][0]
        )
        for others, tested in fold_splits(labelled)
    )

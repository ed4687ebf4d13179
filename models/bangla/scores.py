"""Our Bangla model from end to end: how well it does on unseen names, and its score for every known one."""

from functools import partial

import polars as pl

from nameatlas.models.bangla.classifier import bangla_maleness, unseen_maleness
from nameatlas.models.bangla.clues import word_clues
from nameatlas.models.bangla.evaluation import cross_validate, paper_metrics
from nameatlas.models.bangla.labelled import DATASET
from nameatlas.models.bangla.sounds import BANGLA
from nameatlas.models.bangla.witnesses import witnesses
from nameatlas.models.metrics import metric_rows

# A listed name follows its label; the model says how firmly.
_LABEL_WEIGHT = 0.85


def known_names(names: pl.LazyFrame) -> pl.Series:
    return names.select("name_key").filter(pl.col("name_key").str.contains(BANGLA)).collect().to_series().sort()


def clues_without_the_list(statements: pl.DataFrame, labelled: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    """Hiding the whole list from the other sources hides each test fold, so one set of clues serves all folds."""
    words = pl.concat([labelled["name_key"], names]).str.split(" ").explode()
    return word_clues(words, witnesses(statements, hidden=labelled["name_key"]))


def evaluated(labelled: pl.DataFrame, by_word: pl.DataFrame) -> pl.DataFrame:
    """Rows for `model_metrics`. `nameatlas_list_only` shows what the other sources add."""
    rows = []
    for model, clues in {"nameatlas": by_word, "nameatlas_list_only": None}.items():
        scorer = partial(unseen_maleness, by_word=clues)
        rows.append(metric_rows(model, DATASET, "cv", cross_validate(labelled, scorer)))
        for split in ("validation", "test"):
            tested = labelled.filter(split=split)
            rows.append(
                metric_rows(
                    model, DATASET, split, paper_metrics(tested, scorer(labelled.filter(split="train"), tested))
                )
            )
    return pl.concat(rows)


def scored_names_and_words(labelled: pl.DataFrame, names: pl.Series, by_word: pl.DataFrame) -> pl.DataFrame:
    """`name_key` and `maleness` for `names`, and for each of their words standing alone."""
    keys = pl.concat([names, by_word["word"]]).unique().sort()
    scores = pl.DataFrame({"name_key": keys, "model": bangla_maleness(labelled, keys, by_word)})
    labels = labelled.group_by("name_key").agg(pl.col("male").mean())
    blended = _LABEL_WEIGHT * pl.col("male") + (1 - _LABEL_WEIGHT) * pl.col("model")
    return scores.join(labels, on="name_key", how="left", maintain_order="left").select(
        "name_key", maleness=pl.coalesce(blended, "model").round(4)
    )

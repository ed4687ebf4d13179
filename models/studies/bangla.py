"""The Bangla study: the paper's five nets on its test set and, in full, over the ten folds."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor

import polars as pl

from nameatlas.models.bangla.evaluation import fold_metrics, fold_splits, paper_metrics
from nameatlas.models.bangla.labelled import DATASET
from nameatlas.models.metrics import metric_rows
from nameatlas.models.studies.bangla_nets import NETS, train_and_score
from nameatlas.models.studies.workers import workers
from nameatlas.warehouse.tables.evidence import SPLITS

_EPOCHS = 100
# These nets give way to the world study's, which takes the longest and can't use a second core.
_NICENESS = 10


def reproduce_paper(
    labelled: pl.DataFrame, seed: int, full: bool, nets: Sequence[str] = tuple(NETS), epochs: int = _EPOCHS
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rows for `model_metrics`, and each net's learning curves."""
    splits = {split: labelled.filter(split=split) for split in SPLITS}
    metrics, curves = [], []
    with workers(len(nets), _NICENESS) as pool:
        runs = {
            net: pool.submit(train_and_score, net, splits["train"], splits["validation"], splits, epochs, seed)
            for net in nets
        }
        for net, run in runs.items():
            history, scores = run.result()
            curves.append(history.with_columns(model=pl.lit(net)))
            metrics += [
                metric_rows(net, DATASET, split, paper_metrics(splits[split], scores[split])) for split in splits
            ]
        if full:
            metrics += _cross_validated(pool, nets, labelled, epochs, seed)
    return pl.concat(metrics), pl.concat(curves)


def _cross_validated(
    pool: Executor, nets: Sequence[str], labelled: pl.DataFrame, epochs: int, seed: int
) -> Iterator[pl.DataFrame]:
    runs = {
        net: [
            pool.submit(train_and_score, net, *_train_and_validation(others, tested), {"test": tested}, epochs, seed)
            for others, tested in fold_splits(labelled)
        ]
        for net in nets
    }
    for net, folds in runs.items():
        yield metric_rows(net, DATASET, "cv", fold_metrics(labelled, [run.result()[1]["test"] for run in folds]))


def _train_and_validation(others: pl.DataFrame, tested: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The fold after the tested one says when to stop."""
    fold = pl.col("fold")
    following = fold == fold.filter(fold > tested["fold"][0]).min().fill_null(fold.min())
    return others.filter(~following), others.filter(following)

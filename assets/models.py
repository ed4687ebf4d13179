"""The character models, and the sums of evidence that they are pooled with."""

import polars as pl

from nameatlas.assets.model_checks import meets_quality_floors
from nameatlas.assets.step import Step, step
from nameatlas.models.maleness.examples import spelling_examples_query
from nameatlas.models.maleness.pooling.evidence import pooled
from nameatlas.models.metrics import metric_rows, score_metrics
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import (
    GIVEN_NAME_SPREAD,
    NAME_TOTALS,
    NAMES,
    ROMANISED_TOTALS,
    SPLITS,
    TRAINING_SET,
)
from nameatlas.warehouse.tables.models import CHARACTER_NET, NGRAM_WEIGHTS, POOLED_EVIDENCE, SPELLING_EXAMPLES
from nameatlas.warehouse.tables.spellings import BORROWED_TOTALS

_TOTALS = (NAME_TOTALS, ROMANISED_TOTALS, GIVEN_NAME_SPREAD)
_HELD_OUT_SPLITS = ("validation", "test")


def _in(split: str) -> pl.Expr:
    return pl.col("fold").is_in(SPLITS[split])


@step(SPELLING_EXAMPLES, "models", inputs=[TRAINING_SET, NAMES, *_TOTALS], kinds=["duckdb"])
def spelling_examples(work: Work) -> None:
    with step_engine(work, TRAINING_SET, NAMES, *_TOTALS) as connection:
        write_table(connection, spelling_examples_query(connection), work)


@step(
    CHARACTER_NET,
    "models",
    inputs=[SPELLING_EXAMPLES],
    checks=[meets_quality_floors],
    watch=lambda settings: settings.seed,
    kinds=["tensorflow"],
)
def character_net(work: Work) -> None:
    from scipy.special import expit

    from nameatlas.models.maleness.character_net import CharacterNet

    examples = work.scan(SPELLING_EXAMPLES).collect()
    net = CharacterNet.trained(examples.filter(_in("train")), work.settings.seed)
    net.save(work.out)
    metrics = []
    for split in _HELD_OUT_SPLITS:
        rows = examples.filter(_in(split))
        found = score_metrics(rows["target"].to_numpy(), expit(net.score(rows))) | {"rows": rows.height}
        metrics.append(metric_rows(CHARACTER_NET.name, "spellings", split, found))
    work.save_metrics(pl.concat(metrics))


@step(
    NGRAM_WEIGHTS,
    "models",
    inputs=[SPELLING_EXAMPLES],
    checks=[meets_quality_floors],
    watch=lambda settings: settings.seed,
    kinds=["scipy"],
)
def ngram_weights(work: Work) -> pl.DataFrame:
    from nameatlas.models.maleness.ngrams import Design

    examples, seed = work.scan(SPELLING_EXAMPLES).collect(), work.settings.seed
    with step_engine(work) as connection:
        design = Design.of(connection, examples, seed)
    chosen = examples.select(**{split: _in(split) for split in SPLITS})
    # Not refitted on the other folds: the pooling is calibrated on these very weights, and they are what is measured.
    weights = design.fit(chosen["train"], seed)
    weights *= design.calibration_slope(weights, chosen["validation"])
    metrics = {split: design.metrics(weights, chosen[split]) for split in _HELD_OUT_SPLITS}
    work.save_metrics(pl.concat(metric_rows("ngrams", "spellings", *each) for each in metrics.items()))
    return pl.DataFrame({"feature": design.features, "weight": weights.astype(float).round(4)})


@step(POOLED_EVIDENCE, "models", inputs=[*_TOTALS, BORROWED_TOTALS], kinds=["duckdb", "numpy"])
def pooled_evidence(work: Work) -> pl.DataFrame:
    with step_engine(work, *_TOTALS, BORROWED_TOTALS) as connection:
        return pooled(connection)


STEPS: list[Step] = [spelling_examples, character_net, ngram_weights, pooled_evidence]

"""Our model of names in Bangla script, whose scores and weights go into the predictions."""

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.steps.store import Finding
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import GIVEN_NAME_SPREAD, NAME_TOTALS, NAMES
from nameatlas.warehouse.tables.studies import BANGLA_LIST, BANGLA_SCORES, BANGLA_WEIGHTS

_WORDS_FILE = "names_and_words.parquet"
# For measuring the distilled weights: the list, and the scores to distil when each fold is left out.
LABELLED_FILE, FOLDS_FILE = "labelled.parquet", "without_each_fold.parquet"
_ACCURACY_FLOOR = 0.85


def unseen_names_are_mostly_right(work: Work) -> list[Finding]:
    """Cross-validated accuracy is at least 85%."""
    accuracy = work.metrics().filter(model="nameatlas", split="cv", metric="accuracy")["value"].item()
    return [Finding(f"accuracy of at least {_ACCURACY_FLOOR}", accuracy >= _ACCURACY_FLOOR, f"{accuracy:.4f}")]


@step(
    BANGLA_SCORES,
    "models",
    inputs=[BANGLA_LIST, NAME_TOTALS, NAMES, GIVEN_NAME_SPREAD],
    checks=[unseen_names_are_mostly_right],
    watch=lambda settings: settings.seed,
    kinds=["scikitlearn"],
)
def bangla_scores(work: Work) -> pl.DataFrame:
    from threadpoolctl import threadpool_limits

    from nameatlas.models.bangla import scores
    from nameatlas.models.bangla.classifier import Classifier
    from nameatlas.models.bangla.labelled import labelled_names
    from nameatlas.models.bangla.witnesses import statements_of

    labelled = labelled_names(work.scan(BANGLA_LIST).collect(), work.settings.seed)
    names = scores.known_names(work.scan(NAMES))
    statements = statements_of(work.scan(NAME_TOTALS), work.scan(NAMES), work.scan(GIVEN_NAME_SPREAD))
    with threadpool_limits(1, "blas"):  # on vectors this short, more threads only wait for each other
        by_word = scores.clues_without_the_list(statements, labelled, names)
        names_and_words = pl.concat([names, by_word["word"]]).unique().sort()
        classifier = Classifier(pl.concat([labelled["name_key"], names_and_words]), by_word)
        measured = {"nameatlas": classifier, "nameatlas_list_only": Classifier(labelled["name_key"], None)}
        work.save_metrics(pl.concat(scores.evaluated(*each, labelled) for each in measured.items()))
        scores.scored_without_each_fold(classifier, labelled, names_and_words).write_parquet(work.out / FOLDS_FILE)
        found = scores.scored(classifier, labelled, names_and_words)
    labelled.write_parquet(work.out / LABELLED_FILE)
    found.write_parquet(work.out / _WORDS_FILE)
    return found.filter(pl.col("name_key").is_in(names.implode()))


@step(BANGLA_WEIGHTS, "models", inputs=[BANGLA_SCORES], kinds=["scikitlearn"])
def bangla_weights(work: Work) -> pl.DataFrame:
    from nameatlas.models.bangla.distillation import Distiller

    scores = pl.read_parquet(work.folder(BANGLA_SCORES) / _WORDS_FILE, glob=False)
    return Distiller(scores["name_key"]).weights(scores)


STEPS: list[Step] = [bangla_scores, bangla_weights]

"""How far the scores of one country's names lean as a whole: the model error that `share` allows for.

    python benchmarks/share_allowance.py

It needs the build in NAMEATLAS_HOME, and no labelled list. Each country's evidence on the names of the test folds
is hidden, and compared with what the pooling makes of the rest.
"""

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import logit

from nameatlas.models.maleness.character_net import CharacterNet
from nameatlas.models.maleness.pooling.model import Pooling
from nameatlas.models.maleness.pooling.questions import Questions, placed_names
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.steps.work import markdown_table
from nameatlas.warehouse.tables.evidence import SPLITS

FEWEST_NAMES = 200
ERRORS = ("shift", "stretch", "confident_error")


def held_out_rows(store: Store) -> pl.DataFrame:
    records = {record.name: record for record in store.current_records()}
    with engine() as connection:
        names, evidence, ngrams = (
            connection.read_parquet(str(store.parquet(records[table])))
            for table in ("names", "pooled_evidence", "ngram_weights")
        )
        questions = Questions(
            connection,
            names=placed_names(names.filter(f"fold IN {SPLITS['test']}"), evidence),
            evidence=evidence,
            ngrams=ngrams.pl(),
            net=CharacterNet.load(store.folder(records["character_net"])),
        )
        rows = questions.with_targets().pl()
    return rows.with_columns(score=Pooling.load(store.folder(records["pooling"])).prior(rows))


def lean(rows: pl.DataFrame) -> dict[str, float]:
    """The shift and stretch of the log odds that would calibrate these rows, and the net error of the confident."""
    score, target, weight = rows.select("score", "target", "weight").cast(pl.Float64).to_numpy().T
    log_odds, weight = logit(score.clip(1e-4, 1 - 1e-4)), weight / weight.sum()

    def loss(change: np.ndarray) -> float:
        changed = change[0] + (1 + change[1]) * log_odds
        return weight @ (np.logaddexp(0, changed) - target * changed)

    shift, stretch = minimize(loss, [0, 0]).x
    return {
        "shift": shift,
        "stretch": stretch,
        "confident_error": weight @ ((target - score) * (abs(score - 0.5) >= 0.4)),
    }


def summary(rows: pl.DataFrame) -> pl.DataFrame:
    """The root mean square of each error, and its correlation between lists of different naming cultures."""
    lists = [each for each in rows.partition_by("country_code", "hides_web") if len(each) >= FEWEST_NAMES]
    leans = pl.DataFrame([lean(each) | {"country_code": each["country_code"][0]} for each in lists])
    errors = leans.join(countries().select("country_code", "culture"), on="country_code").unpivot(
        ERRORS, index="culture", variable_name="error"
    )
    pairs = errors.join(errors, on="error").filter(pl.col("culture") != pl.col("culture_right"))
    shared = pairs.group_by("error").agg(covariance=(pl.col("value") * pl.col("value_right")).mean())
    own = errors.group_by("error").agg(variance=(pl.col("value") ** 2).mean(), mean=pl.mean("value"), lists=pl.len())
    variance, covariance = pl.col("variance"), pl.col("covariance")
    return own.join(shared, on="error").select(
        "error", "lists", "mean", root_mean_square=variance.sqrt(), correlation=covariance / variance
    )


if __name__ == "__main__":
    print(markdown_table(summary(held_out_rows(Store(Settings.load().home)))))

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
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.steps.work import markdown_table
from nameatlas.warehouse.tables.evidence import SPLITS

FEWEST_NAMES = 200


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


if __name__ == "__main__":
    lists = held_out_rows(Store(Settings.load().home)).partition_by("country_code", "hides_web")
    leans = pl.DataFrame([lean(rows) for rows in lists if len(rows) >= FEWEST_NAMES])
    print(markdown_table(leans.select((pl.all() ** 2).mean().sqrt(), lists=pl.len())))

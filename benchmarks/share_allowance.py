"""How far the scores of one country's names lean as a whole: the model error that `share` allows for.

    python benchmarks/share_allowance.py

It needs the build in NAMEATLAS_HOME, and no labelled list. Each country's evidence on the names of the test folds
is hidden, and compared with what the pooling makes of the rest.
"""

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import logit

from nameatlas.models.character_net import CharacterNet
from nameatlas.models.pooling import Pooling
from nameatlas.models.pooling_inputs import FEATURES, ask, choose_names
from nameatlas.warehouse.engine import engine, read_sql
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.store import Store
from nameatlas.warehouse.tables.evidence import SPLITS
from nameatlas.warehouse.work import markdown_table

FEWEST_NAMES = 200


def held_out_rows(store: Store) -> pl.DataFrame:
    records = {record.name: record for record in store.current_records()}
    with engine() as connection:
        for table in ("names", "pooled_evidence", "ngram_weights"):
            connection.read_parquet(str(store.parquet(records[table]))).create_view(table)
        placed = "folded_key IN (SELECT unit FROM pooled_evidence WHERE place <> '')"
        choose_names(connection, f"fold IN {SPLITS['test']} AND NOT held_out AND {placed}", "holdout_weight")
        ask(connection, read_sql("pooling_targets.sql"), CharacterNet.load(store.folder(records["character_net"])))
        rows = connection.sql(FEATURES).pl()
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

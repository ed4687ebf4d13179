"""The accuracy of what a release says of a name that no source knows."""

import polars as pl

from nameatlas.assets.bangla import FOLDS_FILE, LABELLED_FILE
from nameatlas.assets.step import step
from nameatlas.models.metrics import metric_rows
from nameatlas.warehouse.steps.engine import step_engine
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import TRAINING_SET
from nameatlas.warehouse.tables.lookups import WEIGHTS
from nameatlas.warehouse.tables.studies import BANGLA_SCORES, UNKNOWN_NAMES

_MODEL = "released_weights"


@step(
    UNKNOWN_NAMES,
    "models",
    inputs=[WEIGHTS, TRAINING_SET],
    optional=[BANGLA_SCORES],
    kinds=["duckdb", "scikitlearn"],
)
def unknown_names(work: Work) -> None:
    from threadpoolctl import threadpool_limits

    from nameatlas.models.unknown_names import bangla_metrics, world_metrics

    weights = work.scan(WEIGHTS).collect()
    with step_engine(work) as connection, threadpool_limits(1, "blas"):
        rows = [
            metric_rows(_MODEL, "unknown_names", "test", world_metrics(connection, work.scan(TRAINING_SET), weights))
        ]
        if work.has(BANGLA_SCORES):
            files = (work.folder(BANGLA_SCORES) / name for name in (LABELLED_FILE, FOLDS_FILE))
            labelled, teachers = (pl.read_parquet(file, glob=False) for file in files)
            rows.append(metric_rows(_MODEL, "bangla", "cv", bangla_metrics(connection, labelled, teachers, weights)))
    work.save_metrics(pl.concat(rows))

"""What a build says about itself."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table

MODEL_METRICS = Table(
    "model_metrics",
    "How well each model does, one figure a row.",
    (
        Column("model", pl.String, "The model's id."),
        Column("dataset", pl.String, "What it was scored on."),
        Column("split", pl.String, "Which part of that: train, validation, test, cv and so on."),
        Column("metric", pl.String, "The measure. Accuracy is a fraction."),
        Column("value", pl.Float64, "The figure."),
    ),
    key=("model", "dataset", "split", "metric"),
)

QUALITY_RESULTS = Table(
    "quality_results",
    "Every check of every table and model behind this release.",
    (
        Column("table_name", pl.String, "The table or model that was checked."),
        Column("expectation", pl.String, "What was expected of it."),
        Column("severity", pl.String, "An error blocks the release; a warning doesn't.", values=("error", "warning")),
        Column("success", pl.Boolean, "Whether it held."),
        Column("detail", pl.String, "What was found, with a few offending rows.", nullable=True),
    ),
)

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
    min_rows=0,  # a release of the features alone may hold no model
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

RELEASE_MANIFEST = Table(
    "release_manifest",
    "One row that says which release this file is, and what it was made from.",
    (
        Column("release_id", pl.Int64, "The release's number in the home folder that built it."),
        Column("format", pl.Int64, "The version of the manifest's layout."),
        Column("created_at", pl.String, "When it was made, in ISO 8601."),
        Column("manifest", pl.String, "JSON: input hashes, code versions, settings, checks and metrics."),
        Column("content_id", pl.String, "A hash of its answers and macros, the same in every home that holds them."),
    ),
)

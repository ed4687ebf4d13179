"""`model_metrics` as the report's tables, with the published figures beside ours."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import polars as pl

_BANGLA_SPLITS = ("train", "validation", "test")
_BANGLA_MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1", "roc_auc": "ROC AUC", "loss": "Loss"}
_WORLD_MEASURES = {"mse": "MSE", "mae": "MAE", "accuracy": "Accuracy"}

# The ways in which a release comes to an answer: the model, dataset and split that measure each.
_SHIPPED = {
    "A known name, in a country that has no counts of it": ("pooling", "held_out_evidence", "test"),
    "A name that no source knows": ("released_weights", "unknown_names", "test"),
    "A name in Bangla script that only other lists know": ("nameatlas", "bangla", "cv"),
    "A given name in Bangla script that no source knows": ("released_weights", "bangla", "cv"),
}
_SHIPPED_MEASURES = {"accuracy": "Accuracy", "mse": "MSE", "calibration_error": "Calibration error"}


@dataclass(frozen=True)
class Grid:
    """A table of text. The first `labels` columns are words and the others figures."""

    header: list[str]
    rows: list[list[str]]
    labels: int = 1


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.4f}"


def shipped_board(metrics: pl.DataFrame) -> Grid:
    found = {label: _found(metrics, *measured) for label, measured in _SHIPPED.items()}
    rows = [
        [label, *map(figure, map(each.get, _SHIPPED_MEASURES))] for label, each in found.items() if "accuracy" in each
    ]
    return Grid(["The answer for", *_SHIPPED_MEASURES.values()], rows)


def world_board(metrics: pl.DataFrame) -> Grid:
    def row(label: str, found: dict[str, float]) -> list[str]:
        return [label, *(figure(found.get(measure)) for measure in _WORLD_MEASURES)]

    ranked = metrics.filter(dataset="world", split="test", metric="mse").sort("value")["model"]
    rows = [row(model, _found(metrics, model, "world", "test")) for model in ranked]
    if by_row := _found(metrics, "published_lstm", "world_by_row", "test"):
        rows.append(row("published_lstm, by row, default budget", by_row))
    if rows:
        rows.append(row("As published (WGND 1.0, by row)", _published("world")))
    return Grid(["Model", *_WORLD_MEASURES.values()], rows)


def country_board(metrics: pl.DataFrame) -> Grid:
    models = ("nameatlas", "published_lstm", "average_score")
    by_country = metrics.filter(pl.col("dataset").str.contains("^world_[A-Z]{2}$"))
    values = {(dataset, model, metric): value for model, dataset, _, metric, value in by_country.iter_rows()}
    sizes = by_country.filter(model="nameatlas", metric="rows").sort("value", "dataset", descending=True)
    columns = [(model, measure) for measure in _WORLD_MEASURES for model in models]
    return Grid(
        ["Country", "Rows", *(f"{_WORLD_MEASURES[measure]} {model}" for model, measure in columns)],
        [
            [dataset[-2:], f"{size:,.0f}", *(figure(values.get((dataset, *column))) for column in columns)]
            for dataset, size in sizes.select("dataset", "value").iter_rows()
        ],
    )


def bangla_board(metrics: pl.DataFrame) -> Grid:
    ranked = metrics.filter(dataset="bangla", split="test", metric="accuracy").sort(-pl.col("value"), "model")["model"]
    header = ["Model", "10-fold accuracy", *map(str.title, _BANGLA_SPLITS), *_BANGLA_MEASURES.values()]
    return Grid(header, [_bangla_row(metrics, model) for model in ranked])


def other_board(metrics: pl.DataFrame) -> Grid:
    others = metrics.filter(~pl.col("dataset").str.contains("^(bangla|world|world_by_row|world_[A-Z]{2})$"))
    rows = [[*labels, figure(value)] for *labels, value in others.sort(pl.all()).iter_rows()]
    return Grid(["Model", "Dataset", "Split", "Measure", "Value"], rows, labels=4)


def _bangla_row(metrics: pl.DataFrame, model: str) -> list[str]:
    found = {split: _found(metrics, model, "bangla", split) for split in (*_BANGLA_SPLITS, "cv")}
    ours = {split: found[split].get("accuracy") for split in _BANGLA_SPLITS} | found["test"]
    theirs, folds = _published("bangla").get(model, {}), found["cv"]
    cells = [
        figure(ours.get(column)) + (f" ({theirs[column]:g})" if column in theirs else "")
        for column in (*_BANGLA_SPLITS, *_BANGLA_MEASURES)
    ]
    return [model, "{accuracy:.4f} [{accuracy_low:.3f}, {accuracy_high:.3f}]".format(**folds) if folds else "", *cells]


def _found(metrics: pl.DataFrame, model: str, dataset: str, split: str) -> dict[str, float]:
    return dict(metrics.filter(model=model, dataset=dataset, split=split).select("metric", "value").iter_rows())


def _published(study: str) -> dict[str, Any]:
    return tomllib.loads((files("nameatlas.models.plots") / "published.toml").read_text("utf-8"))[study]

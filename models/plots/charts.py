"""The studies' and the report's charts, as PNG files that need no script to show."""

import base64
import io
from collections.abc import Mapping

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_OURS, _THEIRS, _QUIET = "#0f6b63", "#b3541e", "#9aa3a7"
_COLOURS = {"nameatlas": _OURS, "published_lstm": _THEIRS}
_PANEL_INCHES = 3.2
_MOST_COUNTRIES = 40


def data_uri(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def learning_curves(curves: pl.DataFrame, measures: Mapping[str, str]) -> bytes:
    """A column for each `model` and a row for each measure, given as Keras's name and the label to show."""
    runs = curves.partition_by("model")
    figure = Figure((_PANEL_INCHES * max(len(runs) * 0.8, 2), 2.4 * len(measures) + 0.6), layout="constrained")
    grid = figure.subplots(len(measures), len(runs), sharex="col", sharey="row", squeeze=False)
    for row, (measure, label) in zip(grid, measures.items(), strict=True):
        for axes, run in zip(row, runs, strict=True):
            for column, split, colour in ((measure, "train", _QUIET), (f"val_{measure}", "validation", _THEIRS)):
                axes.plot(run["epoch"], run[column], ".-", markersize=4, color=colour, label=split)
            axes.xaxis.get_major_locator().set_params(integer=True, nbins=5)
        row[0].set_ylabel(label)
    for top, bottom, run in zip(grid[0], grid[-1], runs, strict=True):
        top.set_title(run["model"][0], fontsize=11)
        bottom.set_xlabel("epoch")
    grid[0][0].legend(frameon=False)
    return _png(figure)


def calibration(curves: pl.DataFrame) -> bytes:
    """A line for each `model`. A dot's area is the share of the rows in its bin."""
    figure, axes = _panel(5, 4.2)
    axes.plot([0, 1], [0, 1], ":", color=_QUIET)
    for curve in curves.partition_by("model"):
        colour = _COLOURS.get(curve["model"][0], _OURS)
        axes.plot(curve["predicted"], curve["observed"], color=colour, label=curve["model"][0])
        axes.scatter(curve["predicted"], curve["observed"], s=8 + 400 * curve["weight"], color=colour, alpha=0.6)
    axes.set(xlabel="predicted maleness", ylabel="observed maleness")
    axes.legend(frameon=False)
    return _png(figure)


def error_by_country(metrics: pl.DataFrame) -> bytes:
    """The test MSE of both models in the countries with the most test rows."""
    by_country = metrics.filter(pl.col("dataset").str.contains("^world(_[A-Z]{2})?$"))
    largest = by_country.filter(model="nameatlas", metric="rows").sort("value", "dataset", descending=True)
    datasets = largest["dataset"].head(_MOST_COUNTRIES)
    figure, axes = _panel(11, 3.2)
    for model, colour in _COLOURS.items():
        errors = dict(by_country.filter(model=model, metric="mse").select("dataset", "value").iter_rows())
        labels = datasets.str.strip_prefix("world_").replace("world", "all")
        axes.plot(labels, [errors[dataset] for dataset in datasets], "o", color=colour, label=model)
    axes.set(ylabel="test MSE", ylim=(0, None))
    axes.tick_params("x", labelsize=8)
    axes.margins(x=0.015)
    axes.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
    return _png(figure)


def probe_scores(probes: pl.DataFrame) -> bytes:
    figure, axes = _panel(5.5, 0.2 * probes.height + 1)
    rows = probes.reverse()
    labels = rows["name_key"].str.to_titlecase() + " (" + rows["country_code"] + ")"
    axes.hlines(labels, rows["published_lstm"], rows["nameatlas"], color=_QUIET, linewidth=1)
    for model, colour in _COLOURS.items():
        axes.plot(rows[model], labels, "o", color=colour, label=model)
    axes.axvline(0.5, color=_QUIET, linestyle=":")
    axes.set(xlabel="maleness", xlim=(-0.03, 1.03))
    axes.tick_params("y", labelsize=9)
    axes.margins(y=0.015)
    axes.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
    return _png(figure)


def coverage(counts: pl.DataFrame) -> bytes:
    """`names` with evidence in each `country_code`, for the best covered."""
    shown = counts.sort("names", "country_code", descending=True).head(_MOST_COUNTRIES)
    figure, axes = _panel(11, 3)
    axes.bar(shown["country_code"], shown["names"], color=_OURS)
    axes.set_ylabel("names with local evidence")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params("x", labelsize=8)
    axes.margins(x=0.01)
    return _png(figure)


def _panel(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots()


def _png(figure: Figure) -> bytes:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#eeeae2")
        axes.set_axisbelow(True)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return image.getvalue()

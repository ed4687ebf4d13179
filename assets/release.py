"""The last layer: what the build says about itself, and the release."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from nameatlas.assets.graph import Graph
from nameatlas.assets.home_settings import remember
from nameatlas.assets.step import Step
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.releases.publish import Publisher
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.versions import code_version
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.reports import MODEL_METRICS, QUALITY_RESULTS, RELEASE_MANIFEST

GROUP = "release"
RELEASE = "release"


def summary_steps(graph: Graph) -> list[Step]:
    """They watch, and have no inputs, because some of what they sum up comes from the current release."""
    return [
        Step(MODEL_METRICS, _watched_rows, GROUP, watch=lambda settings: graph.selection(settings).metric_rows()),
        Step(QUALITY_RESULTS, _watched_rows, GROUP, watch=lambda settings: graph.selection(settings).quality_rows()),
    ]


def _watched_rows(work: Work) -> pl.DataFrame:
    assert isinstance(work.output, Table)
    return pl.DataFrame(work.watched, schema=work.output.schema)


def publish(graph: Graph, settings: Settings, build: str, warn: Callable[[str], None]) -> tuple[Manifest, bool]:
    """The release that is current afterwards, and whether it is new."""
    with Archive(settings.home).locked():
        selection = graph.selection(settings)
        for note in selection.notes:
            warn(note)
        declared = {table.name: table for table in (*_tables(graph), MODEL_METRICS, QUALITY_RESULTS, RELEASE_MANIFEST)}
        publisher = Publisher(settings, build, release_version(graph), declared, graph.macros, graph.report, warn)
        published = publisher.publish(selection)
        remember(settings)
        return published


def _tables(graph: Graph) -> list[Table]:
    return [table for part in graph.parts for table in graph.published(part)]


def release_version(graph: Graph) -> str:
    writers: list[Any] = [Publisher, *graph.macros.values(), *filter(None, [graph.report])]
    return fingerprint([code_version(*(Path(inspect.getfile(each)) for each in writers)), _tables(graph)])

"""The last layer: what the build says about itself, and the release."""

import inspect
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import dagster as dg
import polars as pl

from nameatlas.assets.graph import Graph
from nameatlas.assets.home_settings import remember
from nameatlas.assets.step import Step, explained_failures
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.releases.archive import EXPORT, REPORT, Archive
from nameatlas.warehouse.releases.drift import DriftError
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.releases.publish import Publisher
from nameatlas.warehouse.releases.selection import Selection
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.versions import code_version
from nameatlas.warehouse.steps.work import Work, markdown_table
from nameatlas.warehouse.tables.reports import MODEL_METRICS, QUALITY_RESULTS, RELEASE_MANIFEST

GROUP = "release"
RELEASE = "release"
BUILD_TAG = "nameatlas/build"
_DRIFT_CHECK = "Answers and coverage are close to those of the release before. `accept_drift` makes this a warning."
# A missed weekly build warns, and two fail.
FRESHNESS = dg.FreshnessPolicy.time_window(fail_window=timedelta(days=15), warn_window=timedelta(days=8))


def summary_steps(graph: Graph, selection: Callable[[Settings], Selection]) -> list[Step]:
    """They watch, and have no inputs, because some of what they sum up comes from the current release."""
    last = graph.last_outputs()
    models = [step.output for step in graph.steps.values() if not isinstance(step.output, Table)]
    after = list({output.name: output for output in (*models, *last)}.values())
    return [
        Step(MODEL_METRICS, _watched_rows, GROUP, after=after, watch=lambda each: selection(each).metric_rows()),
        Step(QUALITY_RESULTS, _watched_rows, GROUP, after=last, watch=lambda each: selection(each).quality_rows()),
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
        publisher = Publisher(settings, build, _code_version(graph), declared, graph.macros, graph.report, warn)
        published = publisher.publish(selection)
        remember(settings)
        return published


def _tables(graph: Graph) -> list[Table]:
    return [table for part in graph.parts for table in graph.published(part)]


def _code_version(graph: Graph) -> str:
    writers: list[Any] = [Publisher, *graph.macros.values(), *filter(None, [graph.report])]
    return fingerprint([code_version(*(Path(inspect.getfile(each)) for each in writers)), _tables(graph)])


def release_assets(graph: Graph) -> list[dg.AssetsDefinition]:
    @dg.asset(
        name=RELEASE,
        group_name=GROUP,
        deps=[table.name for table in (*_tables(graph), MODEL_METRICS, QUALITY_RESULTS)],
        kinds={"duckdb"},
        code_version=_code_version(graph),
        freshness_policy=FRESHNESS,
        required_resource_keys={"nameatlas"},
        check_specs=[dg.AssetCheckSpec("drift", asset=RELEASE, description=_DRIFT_CHECK, blocking=True)],
    )
    def release(context: dg.AssetExecutionContext) -> Iterator[Any]:
        """`nameatlas.duckdb`, its Parquet export and its report. Only what passed its checks is published."""
        settings, build = context.resources.nameatlas, context.run.tags.get(BUILD_TAG, context.run.run_id)
        with explained_failures():
            try:
                manifest, is_new = publish(graph, settings, build, context.log.warning)
            except DriftError as error:
                yield dg.AssetCheckResult(passed=False, description=str(error))
                raise
        yield dg.MaterializeResult(
            metadata=_metadata(settings, manifest, is_new), data_version=dg.DataVersion(str(manifest.id))
        )
        yield dg.AssetCheckResult(
            passed=not (is_new and manifest.drift.get("accepted")),
            severity=dg.AssetCheckSeverity.WARN,
            metadata=manifest.drift,
        )

    return [*(step.asset() for step in summary_steps(graph, graph.selection)), release]


def _metadata(settings: Settings, manifest: Manifest, is_new: bool) -> dict[str, Any]:
    folder = Archive(settings.home).folder(manifest.id)
    tables = [
        {"table": name, "rows": part.records[name].row_count, "built for release": part.built_for}
        for part in manifest.parts.values()
        for name in part.tables
    ]
    files = {name: dg.MetadataValue.path(folder / name) for name in (EXPORT, REPORT) if (folder / name).exists()}
    return files | {
        "release": manifest.id,
        "reused": not is_new,
        "path": dg.MetadataValue.path(settings.release),
        "tables": dg.MetadataValue.md(markdown_table(pl.DataFrame(tables))),
    }

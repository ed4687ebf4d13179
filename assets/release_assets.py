"""The release in Dagster: one op, which publishes whichever parts its run has built.

`release` rests on the predictions. Each other part reaches it through an asset of its own, `released_<part>`, so that
a job without that part neither waits for it nor warns of it.
"""

import threading
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import dagster as dg
import polars as pl
from dagster._core.definitions.data_version import DATA_VERSION_TAG
from dagster._core.events import StepMaterializationData
from dagster._core.instance import RUNLESS_JOB_NAME, RUNLESS_RUN_ID

from nameatlas.assets.catch_up import catch_up
from nameatlas.assets.graph import Graph
from nameatlas.assets.keys import asset_key, op_name
from nameatlas.assets.release import GROUP, RELEASE, publish, release_version, summary_steps
from nameatlas.assets.reporting import check_results, check_specs, not_built, observed, results
from nameatlas.assets.runs import build_id, explained, for_its_reader
from nameatlas.assets.step import is_asset
from nameatlas.assets.step_assets import asset_spec
from nameatlas.warehouse.releases.archive import EXPORT, REPORT, Archive
from nameatlas.warehouse.releases.drift import DriftError
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.releases.selection import MAIN_PART, parts_held
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.steps.work import markdown_table

REPORTS_ROUTE = "/nameatlas/reports"  # served by `nameatlas ui`
# A missed weekly build warns, and two fail.
FRESHNESS = dg.FreshnessPolicy.time_window(fail_window=timedelta(days=15), warn_window=timedelta(days=8))
_DESCRIPTION = "`nameatlas.duckdb`, its Parquet export and its report. Only what passed its checks is published."
_DRIFT_CHECK = "Answers and coverage are close to those of the release before. `accept_drift` makes this a warning."
_HOLD_CHECK = "No rollback holds the release. While one does, runs publish nothing."
# Of two parts that end together, the second must sum up what the first has published.
_one_at_a_time = threading.Lock()


def released_part(part: str) -> str:
    return RELEASE if part == MAIN_PART else f"released_{part}"


def release_assets(graph: Graph, settings: Settings) -> dg.AssetsDefinition:
    key, summaries = asset_key(RELEASE, settings), summary_steps(graph)
    checks = [
        *(spec for step in summaries for spec in check_specs(step, settings)),
        dg.AssetCheckSpec("drift", asset=key, description=_DRIFT_CHECK, blocking=True),
        dg.AssetCheckSpec("not_held", asset=key, description=_HOLD_CHECK),
    ]

    @dg.multi_asset(
        name=op_name(RELEASE, settings),
        specs=_specs(graph, settings),
        check_specs=checks,
        can_subset=True,
        required_resource_keys={"nameatlas"},
    )
    def release(context: dg.OpExecutionContext) -> Iterator[Any]:
        settings, selected = context.resources.nameatlas, {each.path[-1] for each in context.selected_asset_keys}
        others = [part for part in graph.parts if part != MAIN_PART and released_part(part) in selected]
        with explained(context), _one_at_a_time:
            insisted = settings.parts or [MAIN_PART, *others]
            yield from catch_up(context, graph, [name for part in insisted for name in graph.final_assets(part)])
            # The UI can launch an asset's checks without it. They then speak of what there is.
            for step in summaries:
                if step.output.name in selected:
                    yield from results(context, step, *step.run(settings), graph)
                elif record := Store(settings.home).record(step.output.name):
                    yield from check_results(context, step, record)
            if RELEASE in selected:
                yield from _publish(context, graph)
            elif live := Archive(settings.home).current():
                yield from _release_checks(context, live, has_drifted=bool(live.drift.get("accepted")))
            for part in others:
                yield from _report_part(context, part)

    return release


def _specs(graph: Graph, settings: Settings) -> list[dg.AssetSpec]:
    def spec(part: str, description: str, after: list[str], **options: Any) -> dg.AssetSpec:
        return dg.AssetSpec(
            asset_key(released_part(part), settings),
            description=description,
            deps=[asset_key(name, settings) for name in (*graph.final_assets(part), *after)],
            group_name=GROUP,
            kinds={"duckdb"},
            code_version=version,
            **options,
        )

    summaries, version = summary_steps(graph), release_version(graph)
    return [
        *(asset_spec(step, graph.final_assets(MAIN_PART), graph, settings) for step in summaries),
        spec(MAIN_PART, _DESCRIPTION, [step.output.name for step in summaries], freshness_policy=FRESHNESS),
        *(
            spec(part, f"The {part}, as the live release holds them.", [RELEASE])
            for part in graph.parts
            if part != MAIN_PART
        ),
    ]


def _publish(context: dg.OpExecutionContext, graph: Graph) -> Iterator[Any]:
    settings = context.resources.nameatlas
    key = asset_key(RELEASE, settings)
    try:
        manifest, is_new = publish(graph, settings, build_id(context.run), context.log.warning)
    except DriftError as error:
        yield from _check(context, "drift", passed=False, description=for_its_reader(str(error), context.run))
        raise
    is_held = Archive(settings.home).state().held
    metadata = _metadata(context, manifest) | {"reused": not is_new, "held by a rollback": is_held}
    if is_held:
        _materialize_as_of_its_making(context.instance, key, manifest, metadata)
        yield from observed(key, metadata)
    else:
        yield dg.MaterializeResult(asset_key=key, metadata=metadata, data_version=dg.DataVersion(str(manifest.id)))
    yield from _release_checks(context, manifest, has_drifted=is_new and bool(manifest.drift.get("accepted")))


def _release_checks(context: dg.OpExecutionContext, manifest: Manifest, has_drifted: bool) -> Iterator[Any]:
    warns, is_held = dg.AssetCheckSeverity.WARN, Archive(context.resources.nameatlas.home).state().held
    hold = f"Release {manifest.id} stays live until `nameatlas rollback --lift`." if is_held else None
    yield from _check(context, "drift", passed=not has_drifted, severity=warns, metadata=manifest.drift)
    yield from _check(context, "not_held", passed=not is_held, severity=warns, description=hold)


def _check(context: dg.OpExecutionContext, name: str, **outcome: Any) -> Iterator[dg.AssetCheckResult]:
    key = asset_key(RELEASE, context.resources.nameatlas)
    if dg.AssetCheckKey(key, name) in context.selected_asset_check_keys:
        yield dg.AssetCheckResult(asset_key=key, check_name=name, **outcome)


def _materialize_as_of_its_making(
    instance: dg.DagsterInstance, key: dg.AssetKey, manifest: Manifest, metadata: dict[str, Any]
) -> None:
    """Dagster shows the last materialization that it was told of, and judges freshness by that one's time."""
    materialization = dg.AssetMaterialization(key, metadata=metadata, tags={DATA_VERSION_TAG: str(manifest.id)})
    event = dg.DagsterEvent(
        dg.DagsterEventType.ASSET_MATERIALIZATION.value,
        RUNLESS_JOB_NAME,
        event_specific_data=StepMaterializationData(materialization),
    )
    made_at = datetime.fromisoformat(manifest.created_at).timestamp()
    instance.report_dagster_event(event, RUNLESS_RUN_ID, timestamp=made_at)


def _report_part(context: dg.OpExecutionContext, part: str) -> Iterator[Any]:
    settings = context.resources.nameatlas
    key, archive = asset_key(released_part(part), settings), Archive(settings.home)
    manifest = archive.current()
    if not manifest or part not in parts_held(manifest):
        yield from not_built(context, key, {"not released": f"the live release has no {part}"})
        return
    metadata = {"release": manifest.id, "built for release": manifest.parts[part].built_for}
    if archive.state().held:
        yield from observed(key, metadata | {"held by a rollback": True})
    else:
        yield dg.MaterializeResult(asset_key=key, metadata=metadata)


def _metadata(context: dg.OpExecutionContext, manifest: Manifest) -> dict[str, Any]:
    settings = context.resources.nameatlas
    folder = Archive(settings.home).folder(manifest.id)
    tables = [
        {"table": name, "rows": part.records[name].row_count, "built for release": part.built_for}
        for part in manifest.parts.values()
        for name in filter(is_asset, part.tables)
    ]
    files: dict[str, Any] = {
        name: dg.MetadataValue.path(folder / name) for name in (EXPORT, REPORT) if (folder / name).exists()
    }
    if REPORT in files and Path(context.instance.root_directory).parent == settings.home:
        files["report"] = dg.MetadataValue.url(f"{REPORTS_ROUTE}/{manifest.id}")  # no host, so a tunnel serves it too
    return files | {
        "release": manifest.id,
        "parts": ", ".join(parts_held(manifest)),
        "path": dg.MetadataValue.path(settings.release),
        "tables": dg.MetadataValue.md(markdown_table(pl.DataFrame(tables))),
    }

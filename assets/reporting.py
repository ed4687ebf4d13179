"""Telling Dagster what came of a step: only what was built and passed counts as materialized."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import dagster as dg
from dagster._core.definitions.source_asset import SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION

from nameatlas.assets.graph import Graph
from nameatlas.assets.keys import asset_key
from nameatlas.assets.metadata import built_metadata, check_outcome
from nameatlas.assets.step import Step
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Record, Store, describe

SOURCE_CHECK = "accepted_downstream"
_SOURCE_CHECK_MEANING = "No later step has found fault with this source since it was read, as with swapped sexes."
_RAW = "raw_"


def check_specs(step: Step, settings: Settings) -> list[dg.AssetCheckSpec]:
    key = asset_key(step.output.name, settings)
    specs = [
        dg.AssetCheckSpec(check.__name__, asset=key, description=inspect.getdoc(check), blocking=True)
        for check in step.all_checks
    ]
    if step.output.name.startswith(_RAW):
        specs.append(dg.AssetCheckSpec(SOURCE_CHECK, asset=key, description=_SOURCE_CHECK_MEANING))
    return specs


def check_outcomes(record: Record) -> dict[str, dict[str, Any]]:
    outcomes = {check: check_outcome(findings) for check, findings in record.findings.items()}
    return outcomes | ({SOURCE_CHECK: {"passed": True}} if record.name.startswith(_RAW) else {})


def results(context: dg.OpExecutionContext, step: Step, record: Record, reused: bool, graph: Graph) -> Iterator[Any]:
    """The events of a step that is an asset. It fails if a check did."""
    settings = context.resources.nameatlas
    key, metadata = asset_key(record.name, settings), built_metadata(record, Store(settings.home), reused)
    if record.absent:
        if (first := _first_left_out(step, graph, Store(settings.home))) != record.name:
            metadata["because of"] = dg.MetadataValue.asset(asset_key(first, settings))
        yield from not_built(context, key, metadata)
        # Outputs without results, so that the checks show as skipped.
        yield from (dg.Output(None, spec.get_python_identifier()) for spec in _selected_checks(context, step))
        return
    if not record.failures:
        yield dg.MaterializeResult(asset_key=key, metadata=metadata, data_version=dg.DataVersion(record.digest))
    yield from check_results(context, step, record)
    yield from _blamed_sources(step, record, graph, settings)
    require_passed(record)


def check_results(context: dg.OpExecutionContext, step: Step, record: Record) -> Iterator[dg.AssetCheckResult]:
    outcomes = check_outcomes(record)
    for spec in _selected_checks(context, step):
        yield dg.AssetCheckResult(asset_key=spec.asset_key, check_name=spec.name, **outcomes[spec.name])


def _selected_checks(context: dg.OpExecutionContext, step: Step) -> list[dg.AssetCheckSpec]:
    specs = check_specs(step, context.resources.nameatlas)
    return [spec for spec in specs if spec.key in context.selected_asset_check_keys]


def _first_left_out(step: Step, graph: Graph, store: Store) -> str:
    """A step that lacks an input repeats that input's reason, which may be about a source far upstream."""
    for each in step.inputs:
        if (record := store.record(each.name)) and record.absent:
            return _first_left_out(graph.steps[each.name], graph, store)
    return step.output.name


def require_passed(record: Record) -> None:
    if record.failures:
        raise NameAtlasError(describe(record.failures))


def not_built(context: dg.OpExecutionContext, key: dg.AssetKey, metadata: dict[str, Any]) -> Iterator[Any]:
    """Dagster would go on showing an earlier materialization, and its checks, as the asset's state."""
    context.instance.wipe_assets([key])
    yield from observed(key, metadata)


def observed(key: dg.AssetKey, metadata: dict[str, Any]) -> Iterator[Any]:
    """An observation, and an output that lets the steps downstream run but logs no materialization."""
    yield dg.AssetObservation(key, metadata=metadata)
    yield dg.MaterializeResult(asset_key=key, metadata=metadata | {SYSTEM_METADATA_KEY_SOURCE_ASSET_OBSERVATION: True})


def _blamed_sources(step: Step, record: Record, graph: Graph, settings: Settings) -> Iterator[dg.AssetCheckEvaluation]:
    """Some faults of a source show only beside the others. Its own asset then turns red too."""
    if not record.failures:
        return
    for source in graph.upstream_of([each.name for each in step.upstream]):
        if (name := source.output.name).startswith(_RAW):
            source_id = re.compile(rf"\b{re.escape(name.removeprefix(_RAW))}\b")
            if faults := [each for each in record.failures if source_id.search(each.detail or "")]:
                yield dg.AssetCheckEvaluation(asset_key(name, settings), SOURCE_CHECK, **check_outcome(faults))

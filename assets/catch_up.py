"""A re-executed run first redoes the earlier steps whose inputs have changed since.

Dagster takes them for done. But what the user mended is most often a source, far upstream of the step that failed.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import dagster as dg
from dagster._core.definitions.data_version import DATA_VERSION_TAG

from nameatlas.assets.graph import Graph
from nameatlas.assets.keys import asset_key, step_name
from nameatlas.assets.metadata import built_metadata
from nameatlas.assets.reporting import check_outcomes
from nameatlas.assets.step import Step, is_asset
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Record, Store

_lock = threading.Lock()
_looked_at: defaultdict[str, set[str]] = defaultdict(set)  # by run id


def catch_up(context: dg.OpExecutionContext, graph: Graph, inputs: Sequence[str]) -> Iterator[Any]:
    """Brings these steps, and all upstream of them, up to date."""
    run = context.run
    if not run.parent_run_id:
        return
    settings = replace(context.resources.nameatlas, refresh=False)
    in_run = {step_name(key, settings) for key in run.step_keys_to_execute or ()}
    with _lock:
        for step in graph.upstream_of(inputs):
            if (name := step.output.name) not in in_run | _looked_at[run.run_id]:
                yield from _redo_if_stale(context, step, settings)
                _looked_at[run.run_id].add(name)
    context.get_step_execution_context().fetch_external_input_asset_version_info()


def _redo_if_stale(context: dg.OpExecutionContext, step: Step, settings: Settings) -> Iterator[Any]:
    name, store = step.output.name, Store(settings.home)
    before = store.record(name)
    if before and (step.would_keep(before, settings) or (before.absent and step.fetches(settings))):
        return
    context.log.info(f"{name} is out of date, so it is built again")
    record, reused = step.run(settings, context.log.info)
    if is_asset(name):
        yield from _events(context, record, built_metadata(record, store, reused), asset_key(name, settings))
    record.require_passed()


def _events(context: dg.OpExecutionContext, record: Record, metadata: Any, key: dg.AssetKey) -> Iterator[Any]:
    if record.absent:
        context.instance.wipe_assets([key])
        yield dg.AssetObservation(key, metadata=metadata)
        return
    if not record.failures:
        yield dg.AssetMaterialization(key, metadata=metadata, tags={DATA_VERSION_TAG: record.digest})
    yield from (dg.AssetCheckEvaluation(key, check, **outcome) for check, outcome in check_outcomes(record).items())

"""Finding the assets that a run can leave out. Dagster takes longer to log a reused step than the step takes."""

from collections.abc import Collection, Iterator

import dagster as dg
from dagster._core.storage.asset_check_execution_record import AssetCheckExecutionRecordStatus

from nameatlas.assets.graph import Graph
from nameatlas.assets.keys import asset_key
from nameatlas.assets.metadata import DIGEST, LEFT_OUT
from nameatlas.assets.reporting import SOURCE_CHECK
from nameatlas.assets.step import is_asset
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Record, Store


def up_to_date(
    graph: Graph, settings: Settings, assets: Collection[str], instance: dg.DagsterInstance
) -> Iterator[Record]:
    """The records of the assets that running would not change, and that Dagster already shows as they are."""
    store, kept = Store(settings.home), dict[str, Record]()
    bundles = [bundle for bundle in graph.bundles if bundle[-1].output.name in assets]
    unsettled = {step.output.name for bundle in bundles for step in bundle}
    for step in graph.upstream_of(unsettled):
        name = step.output.name
        is_next = name in unsettled and unsettled.isdisjoint(each.name for each in step.upstream)
        if is_next and (record := store.record(name)) and step.would_keep(record, settings):
            unsettled.remove(name)
            kept[name] = record
    shown = set(_shown([kept[name] for name in assets if name in kept], settings, instance))
    for bundle in bundles:
        names = [step.output.name for step in bundle]
        if all(name in shown for name in names if is_asset(name)):
            yield from (kept[name] for name in names)


def _shown(records: list[Record], settings: Settings, instance: dg.DagsterInstance) -> Iterator[str]:
    """A run that planned an asset and failed before it, or a check that blamed it, has left it red."""
    by_key = {asset_key(record.name, settings): record for record in records}
    checks = instance.event_log_storage.get_latest_asset_check_execution_by_key(
        [dg.AssetCheckKey(key, SOURCE_CHECK) for key in by_key]
    )
    blamed = {key.asset_key for key, check in checks.items() if check.status == AssetCheckExecutionRecordStatus.FAILED}
    for entry in (each.asset_entry for each in instance.get_asset_records(list(by_key))):
        if not (record := by_key.get(entry.asset_key)) or entry.asset_key in blamed:
            continue
        if record.absent:
            is_shown = not entry.last_run_id and _observed_reason(entry.asset_key, instance) == record.absent
        else:
            last = entry.last_materialization
            is_shown = last is not None and last.run_id == entry.last_run_id and _digest(last) == record.digest
        if is_shown:
            yield record.name


def _digest(entry: dg.EventLogEntry) -> object:
    digest = entry.asset_materialization and entry.asset_materialization.metadata.get(DIGEST)
    return digest and digest.value


def _observed_reason(key: dg.AssetKey, instance: dg.DagsterInstance) -> object:
    for record in instance.fetch_observations(key, limit=1).records:
        if record.asset_observation and (reason := record.asset_observation.metadata.get(LEFT_OUT)):
            return reason.value
    return None

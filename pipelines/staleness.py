"""Finding the steps that a run can leave out. Dagster takes longer to log a reused step than the step takes."""

from collections.abc import Collection, Iterator
from graphlib import TopologicalSorter

import dagster as dg

from nameatlas.assets.graph import Graph
from nameatlas.assets.metadata import DIGEST
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Record, Store


def up_to_date(
    graph: Graph, settings: Settings, keys: Collection[dg.AssetKey], instance: dg.DagsterInstance
) -> Iterator[Record]:
    """The records that running these assets would not change, and that Dagster already shows."""
    steps = {name: step for name, step in graph.steps.items() if dg.AssetKey(name) in keys}
    inputs = {name: {each.name for each in step.upstream} & steps.keys() for name, step in steps.items()}
    shown, store, settled = _shown_digests(instance, keys), Store(settings.home), set[str]()
    for name in TopologicalSorter(inputs).static_order():
        record = store.record(name)
        is_candidate = record and inputs[name] <= settled and shown.get(name) == record.digest
        if record and is_candidate and steps[name].would_keep(record, settings):
            settled.add(name)
            yield record


def _shown_digests(instance: dg.DagsterInstance, keys: Collection[dg.AssetKey]) -> dict[str, object]:
    return {
        key.to_user_string(): digest.value
        for key, entry in instance.get_latest_materialization_events(keys).items()
        if entry and entry.asset_materialization and (digest := entry.asset_materialization.metadata.get(DIGEST))
    }

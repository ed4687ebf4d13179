"""A step's names in Dagster, which carry the `key_prefix`."""

import dagster as dg

from nameatlas.warehouse.settings import Settings


def asset_key(name: str, settings: Settings) -> dg.AssetKey:
    return dg.AssetKey([*filter(None, settings.key_prefix.split("/")), name])


def op_name(name: str, settings: Settings) -> str:
    """Ops and their outputs have it too, since no two ops of a code location may share a name."""
    return asset_key(name, settings).to_python_identifier()


def step_name(op_path: str, settings: Settings) -> str:
    """Undoes `op_name`, also for an op inside a graph."""
    return op_path.rpartition(".")[2].removeprefix(op_name("", settings))

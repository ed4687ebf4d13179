"""The settings as a Dagster resource, so that the launchpad can override them for one run."""

from collections.abc import Collection
from typing import Any

import dagster as dg

from nameatlas.warehouse.settings import KEYS, SECRETS, Settings

_LAUNCHPAD_TYPES: dict[Any, Any] = {bool: bool, int: int, float: float}
# The graph, the executor and the schedule are made from these before any run starts.
_FIXED_AT_LOAD = (
    "sources",
    "folder",
    "executor",
    "concurrent_steps",
    "schedule",
    "sensor_seconds",
    "redeliver_seconds",
)


def settings_resource(settings: Settings) -> dg.ResourceDefinition:
    return dg.ResourceDefinition(
        lambda context: settings.overridden(**context.resource_config),
        config_schema={
            key: dg.Field(_LAUNCHPAD_TYPES.get(kind, str), is_required=False)
            for key, kind in KEYS.items()
            if key not in (*SECRETS, *_FIXED_AT_LOAD)
        },
        description="Overrides the environment and `nameatlas.toml`. Lists are comma-separated.",
    )


def launchpad_values(settings: Settings, keys: Collection[str]) -> dict[str, Any]:
    """These settings as the resource's configuration."""
    values = {key: value for key, value in settings.without_secrets().items() if key in keys}
    return {key: ",".join(value) if isinstance(value, list) else value for key, value in values.items()}

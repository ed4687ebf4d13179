"""The settings as a Dagster resource, so that the launchpad can override them for one run."""

from dataclasses import fields
from typing import Any

import dagster as dg

from nameatlas.warehouse.settings import Settings

_LAUNCHPAD_TYPES: dict[Any, Any] = {bool: bool, int: int, float: float}


@dg.resource(
    config_schema={
        setting.name: dg.Field(_LAUNCHPAD_TYPES.get(setting.type, str), is_required=False)
        for setting in fields(Settings)
        if setting.name != "sources"
    },
    description="Overrides the environment and `nameatlas.toml`. Lists are comma-separated.",
)
def settings_resource(context: dg.InitResourceContext) -> Settings:
    return Settings.load(**context.resource_config or {})

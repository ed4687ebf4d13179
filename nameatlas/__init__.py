"""How a name is gendered in each country. A score describes a name, never a person's identity."""

import os
from importlib import import_module
from typing import Any

# Set before any of these libraries loads: nothing phones home unless the user asks for it.
for _variable, _value in {
    "DAGSTER_DISABLE_TELEMETRY": "1",
    "GX_ANALYTICS_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "TF_CPP_MIN_LOG_LEVEL": "3",
}.items():
    os.environ.setdefault(_variable, _value)

_EXPORTS = {
    "NameAtlasError": "nameatlas.warehouse.errors",
    "Ranker": "nameatlas.ranker.profile",
    "connect": "nameatlas.scoring.connection",
    "evaluate": "nameatlas.scoring.evaluation",
    "explain": "nameatlas.scoring.answers",
    "lookup": "nameatlas.scoring.answers",
    "predict": "nameatlas.scoring.frames",
    "share": "nameatlas.scoring.frames",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'nameatlas' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_EXPORTS[name]), name))

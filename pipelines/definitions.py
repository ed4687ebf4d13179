"""The code location: `workspace.yaml` and `nameatlas ui` load `defs` from here."""

from nameatlas.assets.home_settings import build_settings
from nameatlas.pipelines.automation import definitions
from nameatlas.pipelines.graph import graph

_settings = build_settings()
defs = definitions(graph(_settings), _settings)

"""The code location: `workspace.yaml` and `nameatlas ui` load `defs` from here."""

import dagster as dg

from nameatlas.assets.graph import Graph
from nameatlas.pipelines.automation import automation
from nameatlas.pipelines.graph import graph
from nameatlas.pipelines.jobs import job_definitions
from nameatlas.warehouse.settings import Settings


def definitions(steps: Graph, settings: Settings) -> dg.Definitions:
    return dg.Definitions.merge(job_definitions(steps, settings), automation(steps, settings))


_settings = Settings.load()
defs = definitions(graph(_settings), _settings)

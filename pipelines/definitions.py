"""The code location: `workspace.yaml` and `nameatlas ui` load `defs` from here."""

import dagster as dg

from nameatlas.pipelines.automation import automation
from nameatlas.pipelines.graph import graph
from nameatlas.pipelines.jobs import job_definitions
from nameatlas.warehouse.settings import Settings


def definitions(settings: Settings) -> dg.Definitions:
    return dg.Definitions.merge(job_definitions(graph(settings), settings), automation(settings))


defs = definitions(Settings.load())

"""The toy graph as a code location, with the real jobs, schedule and sensors."""

from support.toy_graph import toy_graph

from nameatlas.pipelines.automation import definitions
from nameatlas.warehouse.settings import Settings

defs = definitions(toy_graph(Settings.load()), Settings.load())

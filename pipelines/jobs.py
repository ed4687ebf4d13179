"""One job for each part, and one for everything."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from nameatlas.assets.graph import Graph
from nameatlas.assets.release import RELEASE, release_assets
from nameatlas.assets.settings_resource import settings_resource
from nameatlas.pipelines.executor import thread_executor
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.proxies import tidy_proxy_variables
from nameatlas.warehouse.tables.reports import MODEL_METRICS, QUALITY_RESULTS

BUILD_ALL = "build_all"
RELEASE_KEYS = {dg.AssetKey(name) for name in (MODEL_METRICS.name, QUALITY_RESULTS.name, RELEASE)}


def job_name(part: str) -> str:
    return f"build_{part}"


def asset_keys(graph: Graph, part: str) -> set[dg.AssetKey]:
    steps = {dg.AssetKey(step.output.name) for step in graph.with_upstream(part)}
    return steps | {key for asset in graph.extras.get(part, ()) for key in asset.keys} | RELEASE_KEYS


def publishing(parts: Sequence[str], **overrides: Any) -> dict[str, Any]:
    """Run configuration that makes the release insist on these parts, and carry the others forward."""
    return {"resources": {"nameatlas": {"config": {"parts": ",".join(parts), **overrides}}}}


def job_definitions(graph: Graph, settings: Settings) -> dg.Definitions:
    tidy_proxy_variables()  # every process that runs a step or a sensor passes here
    jobs = [
        dg.define_asset_job(
            job_name(part),
            sorted(asset_keys(graph, part)),
            publishing([part]),
            description=f"Builds and publishes the {part}, as `nameatlas build {part}` does.",
        )
        for part in graph.parts
    ]
    everything = dg.define_asset_job(
        BUILD_ALL, config=publishing(list(graph.parts)), description="Builds every part, and publishes them together."
    )
    extras = [asset for assets in graph.extras.values() for asset in assets]
    return dg.Definitions(
        assets=[*(step.asset() for step in graph.steps.values()), *release_assets(graph), *extras],
        jobs=[*jobs, everything],
        resources={"nameatlas": settings_resource(settings)},
        executor=_executor(settings),
    )


def _executor(settings: Settings) -> dg.ExecutorDefinition:
    if settings.executor == "celery":
        from nameatlas.pipelines.workers import executor

        return executor(settings)
    return thread_executor(settings)

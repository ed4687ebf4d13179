"""One job for each part, and one for everything."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

from nameatlas.assets.graph import TABLES, Graph
from nameatlas.assets.keys import asset_key
from nameatlas.assets.release import RELEASE
from nameatlas.assets.release_assets import release_assets, released_part
from nameatlas.assets.runs import BUILD_ALL, job_name
from nameatlas.assets.settings_resource import settings_resource
from nameatlas.assets.step import is_asset
from nameatlas.assets.step_assets import step_assets
from nameatlas.pipelines.executor import thread_executor
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.proxies import tidy_proxy_variables
from nameatlas.warehouse.tables.reports import MODEL_METRICS, QUALITY_RESULTS


def step_asset_names(graph: Graph, part: str) -> set[str]:
    return {step.output.name for step in graph.with_upstream(part) if is_asset(step.output.name)}


def closing_keys(graph: Graph, part: str, settings: Settings) -> set[dg.AssetKey]:
    """The assets of a part that every run of it has: its release, and those that are no steps."""
    names = () if part == TABLES else (MODEL_METRICS.name, QUALITY_RESULTS.name, RELEASE, released_part(part))
    extras = {key for asset in graph.extras.get(part, ()) for key in asset.keys}
    return {asset_key(name, settings) for name in names} | extras


def publishing(parts: Sequence[str], **overrides: Any) -> dict[str, Any]:
    """Run configuration that makes the release insist on these parts, and carry the others forward."""
    released = ",".join(part for part in parts if part != TABLES)
    return {"resources": {"nameatlas": {"config": {"parts": released, **overrides}}}}


def job_definitions(graph: Graph, settings: Settings) -> dg.Definitions:
    tidy_proxy_variables()  # every process that runs a step or a sensor passes here

    def job(name: str, parts: Sequence[str], description: str) -> Any:
        keys = {asset_key(asset, settings) for part in parts for asset in step_asset_names(graph, part)}
        keys |= {key for part in parts for key in closing_keys(graph, part, settings)}
        return dg.define_asset_job(name, sorted(keys), publishing(parts), description=description)

    jobs = [
        job(job_name(part), [part], f"Builds and publishes the {part}, as `nameatlas build {part}` does.")
        for part in graph.runs(())
    ]
    extras = [asset for assets in graph.extras.values() for asset in assets]
    return dg.Definitions(
        assets=[*step_assets(graph, settings), release_assets(graph, settings), *extras],
        jobs=[*jobs, job(BUILD_ALL, graph.runs(()), "Builds every part, and publishes them together.")],
        resources={"nameatlas": settings_resource(settings)},
        executor=_executor(settings),
    )


def table_definitions(graph: Graph, settings: Settings) -> dg.Definitions:
    """The job of the team's tables alone, which is defined without working out the version of every step."""
    tidy_proxy_variables()
    return dg.Definitions(
        assets=graph.extras[TABLES],
        jobs=[dg.define_asset_job(job_name(TABLES), sorted(closing_keys(graph, TABLES, settings)))],
        resources={"nameatlas": settings_resource(settings)},
        executor=_executor(settings),
    )


def _executor(settings: Settings) -> dg.ExecutorDefinition:
    if settings.executor == "celery":
        from nameatlas.pipelines.workers import executor

        return executor(settings)
    return thread_executor(settings)

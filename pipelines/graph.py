"""The steps of nameatlas, part by part."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from nameatlas.assets.graph import Graph
from nameatlas.assets.sources import source_steps
from nameatlas.assets.step import Step
from nameatlas.warehouse.releases.similar_names import install_similar_names
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue, exclusion
from nameatlas.warehouse.sources.updates import refresh_unpinned
from nameatlas.warehouse.tables.raw import FAMILY_NAME_COUNTRIES, GIVEN_NAME_COUNTRIES


def _landed(module, name, default=()):  # TEMPORARY
    return getattr(import_module(f"nameatlas.{module}"), name, default) if find_spec(f"nameatlas.{module}") else default


def _nothing(connection):  # TEMPORARY
    pass


def graph(settings: Settings) -> Graph:
    ids = {source.table.name: source.id for source in catalogue(settings)}
    sources = [_unattended(step, ids) if step.output.name in ids else step for step in source_steps(settings)]
    evidence = _landed("assets.evidence", "evidence_steps", lambda _: [])(settings)
    return Graph(
        parts={
            "predictions": [
                *sources,
                *evidence,
                *_landed("assets.models", "STEPS"),
                *_landed("assets.bangla", "STEPS"),
                *_landed("assets.predictions", "STEPS"),
                *_landed("assets.lookups", "STEPS"),
            ],
            "features": _landed("assets.features", "STEPS"),
            "studies": _landed("assets.studies", "STEPS"),
        },
        exclusions=_exclusions,
        macros={
            "predictions": _landed("warehouse.scoring", "install", _nothing),
            "name_features": install_similar_names,
        },
        report=_landed("models.report", "release_report", None),
        extras={"features": _landed("assets.rankings", "ASSETS")},
    )


def _unattended(step: Step, ids: dict[str, str]) -> Step:
    """A raw table's step, made to outlast its file and, with `refresh`, to ask its own publisher for a newer one."""
    others = tuple(source for table, source in ids.items() if table != step.output.name)

    def watch(settings: Settings) -> Any:
        if settings.refresh:
            refresh_unpinned(replace(settings, exclude=settings.exclude + others))
        return step.watch(settings)

    return replace(step, watch=watch, keeps_released=True)


def _exclusions(settings: Settings) -> Callable[[str], bool]:
    """A team's list that is no longer in `nameatlas.toml` counts as excluded too."""
    allowed = {source.table.name for source in catalogue(settings) if not exclusion(source, settings)}

    def is_excluded(step: str) -> bool:
        read_from = "raw_names_dataset" if step in (GIVEN_NAME_COUNTRIES.name, FAMILY_NAME_COUNTRIES.name) else step
        return read_from.startswith("raw_") and read_from not in allowed

    return is_excluded

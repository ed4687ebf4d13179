"""The steps of nameatlas, part by part."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nameatlas.assets import (
    bangla,
    features,
    lexicon,
    lookups,
    models,
    overrides,
    places,
    pooling,
    predictions,
    rankings,
    studies,
)
from nameatlas.assets.evidence import evidence_steps
from nameatlas.assets.family_names import family_names_step
from nameatlas.assets.graph import Graph
from nameatlas.assets.popularity import install_popularity
from nameatlas.assets.report import release_report
from nameatlas.assets.sources import source_steps
from nameatlas.assets.step import Step
from nameatlas.assets.unknown_names import unknown_names
from nameatlas.warehouse.names.install import install
from nameatlas.warehouse.releases.similar_names import install_similar_names
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue, exclusion
from nameatlas.warehouse.sources.updates import refresh_unpinned
from nameatlas.warehouse.tables.raw import FAMILY_NAME_COUNTRIES, GIVEN_NAME_COUNTRIES


def graph(settings: Settings) -> Graph:
    ids = {source.table.name: source.id for source in catalogue(settings)}
    sources = [_refreshing(step, ids) if step.output.name in ids else step for step in source_steps(settings)]
    fitted = [
        *models.STEPS,
        pooling.pooling,
        *bangla.STEPS,
        *predictions.STEPS,
        *lookups.STEPS,
        *lexicon.STEPS,
        places.places,
        *overrides.STEPS,
        unknown_names,
    ]
    return Graph(
        parts={
            "predictions": [*sources, *evidence_steps(settings), family_names_step(settings), *fitted],
            "features": features.STEPS,
            "studies": studies.STEPS,
        },
        exclusions=_exclusions,
        macros={"predictions": install, "evidence": install_popularity, "name_features": install_similar_names},
        report=release_report,
        extras={"features": rankings.ASSETS},
    )


def _refreshing(step: Step, ids: dict[str, str]) -> Step:
    """A raw table's step, which with `refresh` first asks its own publisher for a newer file."""
    others = tuple(source for table, source in ids.items() if table != step.output.name)

    def watch(settings: Settings) -> Any:
        if settings.refresh:
            refresh_unpinned(replace(settings, exclude=settings.exclude + others))
        return step.watch(settings)

    return replace(step, watch=watch)


def _exclusions(settings: Settings) -> Callable[[str], bool]:
    """A team's list that is no longer in `nameatlas.toml` counts as excluded too."""
    allowed = {source.table.name for source in catalogue(settings) if not exclusion(source, settings)}

    def is_excluded(step: str) -> bool:
        read_from = "raw_names_dataset" if step in (GIVEN_NAME_COUNTRIES.name, FAMILY_NAME_COUNTRIES.name) else step
        return read_from.startswith("raw_") and read_from not in allowed

    return is_excluded

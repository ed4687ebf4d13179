"""The steps of nameatlas, part by part."""

from collections.abc import Callable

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
from nameatlas.assets.graph import TABLES, Graph
from nameatlas.assets.popularity import install_popularity
from nameatlas.assets.report import release_report
from nameatlas.assets.scoring_tables import scoring_tables_step
from nameatlas.assets.sources import source_steps
from nameatlas.assets.team_tables import table_assets
from nameatlas.assets.unknown_names import unknown_names
from nameatlas.warehouse.names.install import install
from nameatlas.warehouse.releases.similar_names import install_similar_names
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue, exclusion
from nameatlas.warehouse.tables.raw import FAMILY_NAME_COUNTRIES, GIVEN_NAME_COUNTRIES


def graph(settings: Settings) -> Graph:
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
    steps = [*source_steps(settings), *evidence_steps(settings), family_names_step(settings), *fitted]
    return Graph(
        parts={
            "predictions": [*steps, scoring_tables_step(steps)],
            "features": features.STEPS,
            "studies": studies.STEPS,
        },
        exclusions=_exclusions,
        macros={"predictions": install, "evidence": install_popularity, "name_features": install_similar_names},
        report=release_report,
        extras={"features": [rankings.rankings_asset(settings)], TABLES: table_assets(settings)},
    )


def _exclusions(settings: Settings) -> Callable[[str], bool]:
    """A team's list that is no longer in `nameatlas.toml` counts as excluded too."""
    allowed = {source.table.name for source in catalogue(settings) if not exclusion(source, settings)}

    def is_excluded(step: str) -> bool:
        read_from = "raw_names_dataset" if step in (GIVEN_NAME_COUNTRIES.name, FAMILY_NAME_COUNTRIES.name) else step
        return read_from.startswith("raw_") and read_from not in allowed

    return is_excluded

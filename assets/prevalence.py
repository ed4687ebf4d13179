"""Which names get features, and how each is spread over the sexes and the countries."""

import polars as pl

from nameatlas.assets.step import step
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.engine import step_engine
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import FAMILY_NAME_SPREAD, GIVEN_NAME_SPREAD, SOURCE_EVIDENCE
from nameatlas.warehouse.tables.features import NAME_PREVALENCE
from nameatlas.warehouse.tables.raw import GIVEN_NAME_COUNTRIES, raw_table

RAW_NAMES = raw_table("names_dataset")
INPUTS = (RAW_NAMES, GIVEN_NAME_COUNTRIES, GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD, SOURCE_EVIDENCE)


def _name_limit(settings: Settings) -> int | None:
    return None if settings.full else settings.feature_names


@step(NAME_PREVALENCE, "features", inputs=INPUTS, watch=_name_limit, kinds=["duckdb"])
def name_prevalence(work: Work) -> pl.DataFrame:
    from nameatlas.models.features import prevalence

    with step_engine(work, *INPUTS) as connection:
        return prevalence.name_prevalence(connection, _name_limit(work.settings))

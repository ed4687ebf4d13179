"""The tables that the scoring macros read."""

from collections.abc import Sequence

import polars as pl

from nameatlas.assets.places import places
from nameatlas.assets.step import Step, step
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables import lookups
from nameatlas.warehouse.tables.evidence import EVIDENCE, FAMILY_NAME_SPREAD, GIVEN_NAME_SPREAD, NAMES
from nameatlas.warehouse.tables.models import NGRAM_WEIGHTS, POOLED_EVIDENCE
from nameatlas.warehouse.tables.predictions import PREDICTIONS
from nameatlas.warehouse.tables.studies import BANGLA_WEIGHTS

_GROUP = "name_logic"


@step(lookups.COUNTRIES, _GROUP)
def country_list(work: Work) -> pl.DataFrame:
    return countries()


@step(lookups.CULTURES, _GROUP, inputs=[lookups.COUNTRIES])
def cultures(work: Work) -> pl.DataFrame:
    return countries()


@step(lookups.ENDINGS, _GROUP, inputs=[lookups.COUNTRIES])
def endings(work: Work) -> pl.DataFrame:
    from nameatlas.warehouse.names.lexicon import family_endings

    return family_endings().sort(lookups.ENDINGS.key)


def _from_sql(table: Table, inputs: Sequence[Table]) -> Step:
    @step(table, _GROUP, inputs=inputs, kinds=["duckdb"])
    def select(work: Work) -> None:
        from nameatlas.warehouse.evidence.totals import create_balanced_counts
        from nameatlas.warehouse.names.lookups import lookup_query

        with step_engine(work, *inputs) as connection:
            if EVIDENCE in inputs:
                create_balanced_counts(connection)
            write_table(connection, lookup_query(connection, table.name), work)

    return select


@step(lookups.WEIGHTS, _GROUP, inputs=[NGRAM_WEIGHTS], optional=[BANGLA_WEIGHTS])
def weights(work: Work) -> pl.LazyFrame:
    general, bangla = work.scan(NGRAM_WEIGHTS).select("feature", "weight"), work.scan(BANGLA_WEIGHTS)
    if work.has(BANGLA_WEIGHTS):
        general = general.filter(~pl.col("feature").str.contains(r"\p{Bengali}"))
    # Whole numbers add up to the same sum in any order, so every interface gives the same answer.
    points = (pl.col("weight") * 10_000).round()
    rows = pl.concat([general, bangla]).with_columns(points=points, is_of_culture=pl.col("feature").str.contains(":"))
    return rows.filter(points.abs() >= 200).sort("is_of_culture", "feature")


STEPS: list[Step] = [
    country_list,
    places,
    cultures,
    endings,
    weights,
    _from_sql(lookups.WORDS, [GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD, POOLED_EVIDENCE, NAMES, PREDICTIONS]),
    _from_sql(lookups.ROLES, [POOLED_EVIDENCE, lookups.WORDS]),
    _from_sql(lookups.WORLD_ANSWERS, [PREDICTIONS, NAMES]),
    _from_sql(lookups.COUNTRY_ANSWERS, [PREDICTIONS, lookups.WORLD_ANSWERS]),
    _from_sql(lookups.YEAR_ANSWERS, [EVIDENCE, PREDICTIONS, lookups.WORLD_ANSWERS]),
]

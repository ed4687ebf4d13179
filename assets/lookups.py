"""The tables that the scoring macros read."""

from collections.abc import Sequence

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.engine import read_sql, step_engine, write_table
from nameatlas.warehouse.names.countries import countries, country_aliases
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.tables import lookups
from nameatlas.warehouse.tables.evidence import EVIDENCE, FAMILY_NAME_SPREAD, GIVEN_NAME_SPREAD, NAMES
from nameatlas.warehouse.tables.models import NGRAM_WEIGHTS, POOLED_EVIDENCE
from nameatlas.warehouse.tables.predictions import PREDICTIONS
from nameatlas.warehouse.tables.studies import BANGLA_WEIGHTS
from nameatlas.warehouse.work import Work

_GROUP = "name_logic"


@step(lookups.COUNTRIES, _GROUP)
def country_list(work: Work) -> pl.DataFrame:
    return countries()


@step(lookups.PLACES, _GROUP, inputs=[lookups.COUNTRIES])
def places(work: Work) -> pl.DataFrame:
    return country_aliases().join(countries(), on="country_code").sort("country_key")


@step(lookups.CULTURES, _GROUP, inputs=[lookups.COUNTRIES])
def cultures(work: Work) -> pl.DataFrame:
    return countries()


@step(lookups.ENDINGS, _GROUP, inputs=[lookups.COUNTRIES])
def endings(work: Work) -> pl.DataFrame:
    from nameatlas.warehouse.names.lexicon import family_endings

    return family_endings().sort(lookups.ENDINGS.key)


def _from_sql(table: Table, inputs: Sequence[Table], *files: str) -> Step:
    """A table that the last of `files` selects, once those before it have run."""

    @step(table, _GROUP, inputs=inputs, kinds=["duckdb"])
    def select(work: Work) -> None:
        from nameatlas.warehouse.names.lexicon import listed_homes, listed_words

        with step_engine(work, *inputs) as connection:
            connection.register("countries", countries())
            connection.register("listed_words", listed_words())
            connection.register("listed_homes", listed_homes())
            for file in files[:-1]:
                connection.execute(read_sql(file))
            write_table(connection, read_sql(files[-1]), work)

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
    _from_sql(
        lookups.WORDS, [GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD, POOLED_EVIDENCE, NAMES, PREDICTIONS], "lookup_words.sql"
    ),
    _from_sql(lookups.ROLES, [POOLED_EVIDENCE, lookups.WORDS], "lookup_roles.sql"),
    _from_sql(lookups.WORLD_ANSWERS, [PREDICTIONS, NAMES], "lookup_names.sql"),
    _from_sql(lookups.COUNTRY_ANSWERS, [PREDICTIONS, lookups.WORLD_ANSWERS], "lookup_cells.sql"),
    _from_sql(
        lookups.YEAR_ANSWERS, [EVIDENCE, PREDICTIONS, lookups.WORLD_ANSWERS], "balanced_counts.sql", "lookup_years.sql"
    ),
]

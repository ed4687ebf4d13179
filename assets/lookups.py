"""The tables that the scoring macros read."""

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.engine import read_sql, step_engine, write_table
from nameatlas.warehouse.names.countries import countries, country_aliases
from nameatlas.warehouse.tables import lookups
from nameatlas.warehouse.tables.evidence import EVIDENCE, FAMILY_NAME_SPREAD, GIVEN_NAME_SPREAD, NAMES
from nameatlas.warehouse.tables.models import NGRAM_WEIGHTS, POOLED_EVIDENCE
from nameatlas.warehouse.tables.predictions import PREDICTIONS
from nameatlas.warehouse.tables.studies import BANGLA_WEIGHTS
from nameatlas.warehouse.work import Work

_GROUP = "name_logic"
_WORD_SOURCES = (GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD, POOLED_EVIDENCE, PREDICTIONS)
_YEAR_SOURCES = (EVIDENCE, PREDICTIONS, lookups.WORLD_ANSWERS)


@step(lookups.COUNTRIES, _GROUP)
def country_list(work: Work) -> pl.DataFrame:
    return countries()


@step(lookups.PLACES, _GROUP, inputs=[lookups.COUNTRIES])
def places(work: Work) -> pl.DataFrame:
    return country_aliases().join(countries(), on="country_code").sort("country_key")


@step(lookups.ENDINGS, _GROUP, inputs=[lookups.COUNTRIES])
def endings(work: Work) -> pl.DataFrame:
    from nameatlas.warehouse.names.lexicon import family_endings

    return family_endings().sort(lookups.ENDINGS.key)


@step(lookups.WORDS, _GROUP, inputs=_WORD_SOURCES, kinds=["duckdb"])
def words(work: Work) -> None:
    from nameatlas.warehouse.names.lexicon import listed_words

    with step_engine(work, *_WORD_SOURCES) as connection:
        connection.register("countries", countries())
        connection.register("listed_words", listed_words())
        write_table(connection, read_sql("lookup_words.sql"), work)


@step(lookups.WORLD_ANSWERS, _GROUP, inputs=[PREDICTIONS, NAMES], kinds=["duckdb"])
def world_answers(work: Work) -> None:
    with step_engine(work, PREDICTIONS, NAMES) as connection:
        write_table(connection, read_sql("lookup_names.sql"), work)


@step(lookups.COUNTRY_ANSWERS, _GROUP, inputs=[PREDICTIONS, lookups.WORLD_ANSWERS], kinds=["duckdb"])
def country_answers(work: Work) -> None:
    query = """
        SELECT 256::BIGINT * name_id + country_id AS cell, round(maleness * 10000) AS points, evidence_count,
            basis = 'country' AS is_local
        FROM predictions JOIN countries USING (country_code) JOIN (SELECT name_key, name_id FROM _na_names) USING (name_key)"""
    with step_engine(work, PREDICTIONS, lookups.WORLD_ANSWERS) as connection:
        connection.register("countries", countries())
        write_table(connection, query, work)


@step(lookups.YEAR_ANSWERS, _GROUP, inputs=_YEAR_SOURCES, kinds=["duckdb"])
def year_answers(work: Work) -> None:
    with step_engine(work, *_YEAR_SOURCES) as connection:
        connection.register("countries", countries())
        connection.execute(read_sql("balanced_counts.sql"))
        write_table(connection, read_sql("lookup_years.sql"), work)


@step(lookups.WEIGHTS, _GROUP, inputs=[NGRAM_WEIGHTS], optional=[BANGLA_WEIGHTS])
def weights(work: Work) -> pl.LazyFrame:
    general, bangla = work.scan(NGRAM_WEIGHTS).select("feature", "weight"), work.scan(BANGLA_WEIGHTS)
    if work.has(BANGLA_WEIGHTS):
        general = general.filter(~pl.col("feature").str.contains(r"\p{Bengali}"))
    # Whole numbers add up to the same sum in any order, so every interface gives the same answer.
    points = (pl.col("weight") * 10_000).round()
    return pl.concat([general, bangla]).with_columns(points=points).filter(points.abs() >= 100).sort("feature")


STEPS: list[Step] = [country_list, places, endings, words, world_answers, country_answers, year_answers, weights]

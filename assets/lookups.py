"""The tables in which the scoring macros look up a given name's answer."""

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.evidence.totals import create_balanced_counts
from nameatlas.warehouse.names.lexicon import answers
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import EVIDENCE, NAMES
from nameatlas.warehouse.tables.lookups import ALIASES, COUNTRY_ANSWERS, GRID, WEIGHTS, WORLD_ANSWERS, YEAR_ANSWERS
from nameatlas.warehouse.tables.models import NGRAM_WEIGHTS
from nameatlas.warehouse.tables.predictions import PREDICTIONS
from nameatlas.warehouse.tables.spellings import POOLED_SPELLINGS
from nameatlas.warehouse.tables.studies import BANGLA_WEIGHTS

_GROUP = "name_logic"
_LEAST_WEIGHT = 0.02  # smaller ones are most of the table, and move no answer


@step(WEIGHTS, _GROUP, inputs=[NGRAM_WEIGHTS], optional=[BANGLA_WEIGHTS])
def weights(work: Work) -> pl.LazyFrame:
    general, bangla = work.scan(NGRAM_WEIGHTS).select("feature", "weight"), work.scan(BANGLA_WEIGHTS)
    if work.has(BANGLA_WEIGHTS):
        general = general.filter(~pl.col("feature").str.contains(r"\p{Bengali}"))
    return pl.concat([general, bangla]).filter(pl.col("weight").abs() >= _LEAST_WEIGHT).sort("feature")


@step(ALIASES, _GROUP, inputs=[PREDICTIONS, NAMES], kinds=["duckdb"])
def aliases(work: Work) -> None:
    with step_engine(work, PREDICTIONS, NAMES) as connection:
        write_table(connection, answers.aliases_query(), work)


@step(WORLD_ANSWERS, _GROUP, inputs=[PREDICTIONS, ALIASES], kinds=["duckdb"])
def world_answers(work: Work) -> None:
    with step_engine(work, PREDICTIONS, ALIASES) as connection:
        write_table(connection, answers.world_answers_query(), work)


@step(COUNTRY_ANSWERS, _GROUP, inputs=[PREDICTIONS, WORLD_ANSWERS], kinds=["duckdb"])
def country_answers(work: Work) -> None:
    with step_engine(work, PREDICTIONS, WORLD_ANSWERS) as connection:
        write_table(connection, answers.country_answers_query(connection), work)


@step(GRID, _GROUP, inputs=[PREDICTIONS, WORLD_ANSWERS], kinds=["duckdb"])
def grid(work: Work) -> pl.DataFrame:
    with step_engine(work, PREDICTIONS, WORLD_ANSWERS) as connection:
        return answers.grid(connection)


@step(YEAR_ANSWERS, _GROUP, inputs=[EVIDENCE, POOLED_SPELLINGS, PREDICTIONS, WORLD_ANSWERS], kinds=["duckdb"])
def year_answers(work: Work) -> None:
    with step_engine(work, EVIDENCE, POOLED_SPELLINGS, PREDICTIONS, WORLD_ANSWERS) as connection:
        create_balanced_counts(connection)
        write_table(connection, answers.year_answers_query(connection), work)


STEPS: list[Step] = [weights, aliases, world_answers, country_answers, grid, year_answers]

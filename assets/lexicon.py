"""The tables of words and customs by which the scoring macros read a name."""

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.names import corrections
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.names.lexicon import customs
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import FAMILY_NAME_SPREAD, GIVEN_NAME_SPREAD
from nameatlas.warehouse.tables.family_names import LISTED_FAMILY_NAMES
from nameatlas.warehouse.tables.lookups import COUNTRIES, CULTURES, ENDINGS, ORDER_PRIORS, PLACEHOLDERS, ROLES, WORDS
from nameatlas.warehouse.tables.models import POOLED_EVIDENCE
from nameatlas.warehouse.tables.predictions import PREDICTIONS

_GROUP = "name_logic"
_BEHIND_WORDS = (GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD, LISTED_FAMILY_NAMES, POOLED_EVIDENCE, PREDICTIONS)


@step(COUNTRIES, _GROUP)
def country_list(work: Work) -> pl.DataFrame:
    return countries()


@step(CULTURES, _GROUP, inputs=[COUNTRIES])
def cultures(work: Work) -> pl.DataFrame:
    return customs.cultures()


@step(ENDINGS, _GROUP, inputs=[COUNTRIES])
def endings(work: Work) -> pl.DataFrame:
    return customs.family_endings().sort(ENDINGS.key)


@step(ORDER_PRIORS, _GROUP)
def order_priors(work: Work) -> pl.DataFrame:
    return customs.order_priors()


@step(PLACEHOLDERS, _GROUP)
def placeholders(work: Work) -> pl.DataFrame:
    return pl.DataFrame({"placeholder": sorted({*corrections.PLACEHOLDERS, *corrections.SUMMARY_LABELS})})


@step(WORDS, _GROUP, inputs=_BEHIND_WORDS, kinds=["duckdb"])
def words(work: Work) -> None:
    from nameatlas.warehouse.names.lexicon.words import words_query

    with step_engine(work, *_BEHIND_WORDS) as connection:
        write_table(connection, words_query(connection), work)


@step(ROLES, _GROUP, inputs=[WORDS], kinds=["duckdb"])
def roles(work: Work) -> None:
    from nameatlas.warehouse.names.lexicon.words import roles_query

    with step_engine(work, WORDS) as connection:
        write_table(connection, roles_query(connection), work)


STEPS: list[Step] = [country_list, cultures, endings, order_priors, placeholders, words, roles]

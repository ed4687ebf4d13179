"""The spellings that share their evidence."""

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.evidence import spellings
from nameatlas.warehouse.evidence.folds import TWINS_FILE
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import GIVEN_NAME_SPREAD, NAME_TOTALS, NAMES, ROMANISED_TOTALS
from nameatlas.warehouse.tables.spellings import (
    BORROWED_TOTALS,
    LOOKALIKE_SPELLINGS,
    POOLED_SPELLINGS,
    SPELLING_USES,
    STRAY_SPELLINGS,
)

_GROUP = "evidence"
_BEHIND_USES = (NAMES, NAME_TOTALS, ROMANISED_TOTALS, GIVEN_NAME_SPREAD)
_BEHIND_POOLED = (SPELLING_USES, STRAY_SPELLINGS, BORROWED_TOTALS, LOOKALIKE_SPELLINGS)


@step(ROMANISED_TOTALS, _GROUP, inputs=[NAME_TOTALS, GIVEN_NAME_SPREAD], kinds=["polars"])
def romanised_totals(work: Work) -> pl.DataFrame:
    from nameatlas.warehouse.evidence.romanisation import originals, pooled, respelt

    rows = respelt(work.scan(NAME_TOTALS), work.scan(GIVEN_NAME_SPREAD))
    totals = pooled(rows)
    originals(rows, totals).write_parquet(work.out / TWINS_FILE)
    return totals


@step(SPELLING_USES, _GROUP, inputs=_BEHIND_USES, kinds=["duckdb"])
def spelling_uses(work: Work) -> None:
    with step_engine(work, *_BEHIND_USES) as connection:
        write_table(connection, spellings.uses_query(connection), work)


@step(STRAY_SPELLINGS, _GROUP, inputs=[SPELLING_USES], kinds=["duckdb"])
def stray_spellings(work: Work) -> None:
    with step_engine(work, SPELLING_USES) as connection:
        write_table(connection, spellings.strays_query(connection), work)


@step(BORROWED_TOTALS, _GROUP, inputs=[SPELLING_USES], kinds=["duckdb"])
def borrowed_totals(work: Work) -> None:
    with step_engine(work, SPELLING_USES) as connection:
        write_table(connection, spellings.borrowed_query(connection), work)


@step(LOOKALIKE_SPELLINGS, _GROUP, inputs=[SPELLING_USES, STRAY_SPELLINGS], kinds=["duckdb"])
def lookalike_spellings(work: Work) -> None:
    with step_engine(work, SPELLING_USES, STRAY_SPELLINGS) as connection:
        write_table(connection, spellings.lookalikes_query(connection), work)


@step(POOLED_SPELLINGS, _GROUP, inputs=[*_BEHIND_POOLED, ROMANISED_TOTALS], kinds=["duckdb"])
def pooled_spellings(work: Work) -> None:
    with step_engine(work, *_BEHIND_POOLED) as connection:
        originals = pl.read_parquet(work.folder(ROMANISED_TOTALS) / TWINS_FILE, glob=False)
        connection.register("romanised_spellings", originals)
        write_table(connection, spellings.pooled_query(connection), work)


STEPS: list[Step] = [spelling_uses, stray_spellings, borrowed_totals, lookalike_spellings, pooled_spellings]

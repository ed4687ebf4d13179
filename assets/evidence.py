"""Evidence, targets and the training set."""

from collections.abc import Sequence

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.evidence import checks, totals
from nameatlas.warehouse.evidence.folds import names_with_folds
from nameatlas.warehouse.evidence.rows import DROPPED_BY_REASON, USABLE_EVIDENCE, judge_rows
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import Source, catalogue
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import (
    DROPPED_ROWS,
    EVIDENCE,
    FAMILY_NAME_SPREAD,
    GIVEN_NAME_SPREAD,
    NAME_TOTALS,
    NAMES,
    ROMANISED_TOTALS,
    TARGETS,
    TRAINING_SET,
)
from nameatlas.warehouse.tables.raw import FAMILY_NAME_COUNTRIES, GIVEN_NAME_COUNTRIES, SOURCES


def _evidence(sources: Sequence[Source]) -> Step:
    @step(
        EVIDENCE,
        "evidence",
        inputs=[SOURCES, GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD],
        optional=[source.table for source in sources],
        checks=[checks.every_source_contributes, checks.lists_hold_both_sexes],
        kinds=["duckdb"],
    )
    def evidence(work: Work) -> None:
        loaded = [source for source in sources if work.has(source.table)]
        if not loaded:
            raise NameAtlasError("no source could be loaded: `nameatlas sources` says why for each")
        with step_engine(work, SOURCES, GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD) as connection:
            files = {source.id: work.path(source.table) for source in loaded}
            judge_rows(connection, files, {source.id: source.compiled_from for source in loaded})
            write_table(connection, USABLE_EVIDENCE, work)
            connection.sql(DROPPED_BY_REASON).write_parquet(str(work.out / checks.DROPPED_FILE))

    return evidence


@step(DROPPED_ROWS, "evidence", inputs=[EVIDENCE])
def dropped_rows(work: Work) -> pl.LazyFrame:
    return pl.scan_parquet(work.folder(EVIDENCE) / checks.DROPPED_FILE, glob=False)


@step(NAME_TOTALS, "evidence", inputs=[EVIDENCE, SOURCES], checks=[checks.sexes_are_not_swapped], kinds=["duckdb"])
def name_totals(work: Work) -> None:
    with step_engine(work, EVIDENCE, SOURCES) as connection:
        write_table(connection, totals.name_totals_query(connection), work)


def _spread(table: Table, ranks: Table) -> Step:
    @step(table, "evidence", optional=[ranks], kinds=["duckdb"])
    def spread(work: Work) -> None:
        with step_engine(work, ranks) as connection:
            write_table(connection, totals.spread_query(ranks), work)

    return spread


@step(ROMANISED_TOTALS, "evidence", inputs=[NAME_TOTALS, GIVEN_NAME_SPREAD], kinds=["polars"])
def romanised_totals(work: Work) -> pl.DataFrame:
    from nameatlas.warehouse.evidence.romanisation import romanised

    return romanised(work.scan(NAME_TOTALS), work.scan(GIVEN_NAME_SPREAD))


@step(NAMES, "evidence", inputs=[NAME_TOTALS, ROMANISED_TOTALS], kinds=["duckdb"])
def names(work: Work) -> None:
    keys = "SELECT name_key FROM name_totals UNION ALL SELECT name_key FROM romanised_totals"
    with step_engine(work, NAME_TOTALS, ROMANISED_TOTALS) as connection:
        write_table(connection, names_with_folds(connection, keys), work)


@step(TARGETS, "evidence", inputs=[NAME_TOTALS, NAMES], kinds=["duckdb"])
def targets(work: Work) -> None:
    with step_engine(work, NAME_TOTALS, NAMES) as connection:
        write_table(connection, totals.targets_query(), work)


@step(
    TRAINING_SET,
    "evidence",
    inputs=[TARGETS, NAMES],
    checks=[checks.sexes_are_balanced, checks.no_name_on_both_sides],
    watch=lambda settings: settings.seed,
    kinds=["duckdb"],
)
def training_set(work: Work) -> None:
    with step_engine(work, TARGETS, NAMES) as connection:
        write_table(connection, totals.training_set_query(connection, work.settings.seed), work)


def evidence_steps(settings: Settings) -> list[Step]:
    spreads = [_spread(GIVEN_NAME_SPREAD, GIVEN_NAME_COUNTRIES), _spread(FAMILY_NAME_SPREAD, FAMILY_NAME_COUNTRIES)]
    evidence = [_evidence(catalogue(settings)), dropped_rows, name_totals, romanised_totals]
    return [*spreads, *evidence, names, targets, training_set]

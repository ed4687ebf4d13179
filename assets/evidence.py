"""Evidence, targets and the training set."""

from collections.abc import Sequence

import polars as pl

from nameatlas.assets import spellings
from nameatlas.assets.step import Step, step
from nameatlas.assets.team_lists import team_steps, team_totals
from nameatlas.warehouse.evidence import checks, totals
from nameatlas.warehouse.evidence.folds import TWINS_FILE, names_with_folds
from nameatlas.warehouse.evidence.rows import USABLE_EVIDENCE, judge_rows, stacked
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import Source, catalogue
from nameatlas.warehouse.sources.readers.wgnd import lists_drawn_on
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import (
    FAMILY_NAME_SPREAD,
    GIVEN_NAME_SPREAD,
    NAME_TOTALS,
    NAMES,
    ROMANISED_TOTALS,
    SOURCE_EVIDENCE,
    TARGETS,
    TEACHING_EVIDENCE,
    TRAINING_SET,
)
from nameatlas.warehouse.tables.raw import FAMILY_NAME_COUNTRIES, GIVEN_NAME_COUNTRIES

_WITH_TEACHING_LISTS = """
    CREATE VIEW evidence AS FROM source_evidence UNION ALL BY NAME FROM teaching_evidence;
    CREATE VIEW floors AS FROM listed_floors UNION SELECT source_id, suppression_floor FROM teaching_evidence"""


def _source_evidence(sources: Sequence[Source]) -> Step:
    """It reads the catalogue and not `sources`, which changes with a team's list."""
    facts = [(each.id, each.kind, each.country) for each in sources]
    drawn_on = [(each.id, *pair) for each in sources for pair in lists_drawn_on(each)]

    @step(
        SOURCE_EVIDENCE,
        "evidence",
        inputs=[GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD],
        optional=[source.table for source in sources],
        checks=[checks.every_source_contributes, checks.lists_hold_both_sexes],
        watch=lambda settings: [facts, drawn_on],
        kinds=["duckdb"],
    )
    def source_evidence(work: Work) -> None:
        described = pl.DataFrame(facts, ["source_id", "kind", "country_code"], orient="row").with_columns(
            status=pl.Series([_status(work, each) for each in sources]), is_published=True
        )
        files = {each.id: work.path(each.table) for each in sources if work.has(each.table)}
        with step_engine(work, GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD) as connection:
            connection.register("sources", described)
            judge_rows(connection, stacked(connection, files), work.out, drawn_on)
            write_table(connection, USABLE_EVIDENCE, work)

    return source_evidence


def _status(work: Work, source: Source) -> str:
    record = work.inputs.get(source.table.name)
    return "loaded" if work.has(source.table) else "excluded" if record and record.excluded else "missing"


def _name_totals(sources: Sequence[Source]) -> Step:
    floors = [{"source_id": each.id, "suppression_floor": each.suppression_floor} for each in sources]

    @step(
        NAME_TOTALS,
        "evidence",
        inputs=[SOURCE_EVIDENCE, TEACHING_EVIDENCE, GIVEN_NAME_SPREAD],
        checks=[checks.sexes_are_not_swapped],
        watch=lambda settings: floors,
        kinds=["duckdb"],
    )
    def name_totals(work: Work) -> None:
        with step_engine(work, SOURCE_EVIDENCE, TEACHING_EVIDENCE, GIVEN_NAME_SPREAD) as connection:
            connection.register("listed_floors", pl.DataFrame(floors))
            connection.execute(_WITH_TEACHING_LISTS)
            write_table(connection, totals.with_even_web_shares(connection, totals.name_totals_query(connection)), work)

    return name_totals


def _spread(table: Table, ranks: Table) -> Step:
    @step(table, "evidence", optional=[ranks], kinds=["duckdb"])
    def spread(work: Work) -> None:
        with step_engine(work, ranks) as connection:
            write_table(connection, totals.spread_query(ranks), work)

    return spread


@step(NAMES, "evidence", inputs=[NAME_TOTALS, ROMANISED_TOTALS], checks=[checks.twins_share_a_fold], kinds=["duckdb"])
def names(work: Work) -> None:
    keys = "SELECT name_key FROM name_totals UNION ALL SELECT name_key FROM romanised_totals"
    twins = pl.read_parquet(work.folder(ROMANISED_TOTALS) / TWINS_FILE, glob=False)
    with step_engine(work, NAME_TOTALS, ROMANISED_TOTALS) as connection:
        write_table(connection, names_with_folds(connection, keys, twins), work)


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
    sources = catalogue(settings)
    built_in = [each for each in sources if not each.team and each.reader != "family_names"]
    evidence = [_source_evidence(built_in), *team_steps([each for each in sources if each.team])]
    summed = [_name_totals(built_in), team_totals, spellings.romanised_totals]
    return [*spreads, *evidence, *summed, names, *spellings.STEPS, targets, training_set]

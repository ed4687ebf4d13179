"""A team's own lists. They go round the models, so a change to one retrains nothing and moves only its own names."""

import shutil
from collections.abc import Sequence

import polars as pl

from nameatlas.assets.step import Step, step
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.evidence import checks, team, totals
from nameatlas.warehouse.evidence.rows import DROPPED_FILE, USABLE_EVIDENCE, judge_rows, stacked
from nameatlas.warehouse.sources.source import Source
from nameatlas.warehouse.steps.engine import step_engine, write_table
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import (
    DROPPED_ROWS,
    EVIDENCE,
    FAMILY_NAME_SPREAD,
    GIVEN_NAME_SPREAD,
    NAME_TOTALS,
    SOURCE_EVIDENCE,
    TEACHING_EVIDENCE,
    TEAM_EVIDENCE,
    TEAM_TOTALS,
)
from nameatlas.warehouse.tables.raw import SOURCES

_GROUP = "evidence"
_KNOWN_NAMES = (SOURCE_EVIDENCE, GIVEN_NAME_SPREAD, FAMILY_NAME_SPREAD)


def _team_evidence(lists: Sequence[Source]) -> Step:
    private = [each.id for each in lists if each.is_private]

    @step(
        TEAM_EVIDENCE,
        _GROUP,
        inputs=[SOURCES, *_KNOWN_NAMES],
        optional=[each.table for each in lists],
        checks=[checks.every_source_contributes, checks.lists_hold_both_sexes],
        watch=lambda settings: private,
        kinds=["duckdb"],
        private=True,
    )
    def team_evidence(work: Work) -> None:
        files = {each.id: work.path(each.table) for each in lists if work.has(each.table)}
        is_private = pl.col("source_id").is_in(private)
        described = (
            work.scan(SOURCES).collect().with_columns(is_published=~is_private, has_counts=pl.col("kind") != "label")
        )
        with step_engine(work, *_KNOWN_NAMES) as connection:
            counted = pl.when(is_private & ~pl.col("has_counts")).then(pl.lit("residents")).otherwise("kind")
            connection.register("sources", described.with_columns(kind=counted))
            judge_rows(connection, team.without_whole_names(connection, stacked(connection, files)), work.out)
            facts = "SELECT source_id, suppression_floor, is_published FROM sources"
            write_table(connection, f"{USABLE_EVIDENCE} JOIN ({facts}) USING (source_id)", work)

    return team_evidence


@step(TEACHING_EVIDENCE, _GROUP, inputs=[SOURCE_EVIDENCE, TEAM_EVIDENCE], kinds=["duckdb"], private=True)
def teaching_evidence(work: Work) -> None:
    with step_engine(work, SOURCE_EVIDENCE, TEAM_EVIDENCE) as connection:
        taught = team.teaching_query(connection)
        if not len(connection.table(SOURCE_EVIDENCE.name)) and not len(connection.sql(taught)):
            raise NameAtlasError(
                "no source could be loaded to learn from: `nameatlas sources` says why for each. "
                f"A private list will do only if a name in it has {team.FEWEST_BEARERS} bearers"
            )
        write_table(connection, taught, work)


@step(
    TEAM_TOTALS,
    _GROUP,
    inputs=[TEAM_EVIDENCE, TEACHING_EVIDENCE, NAME_TOTALS],
    checks=[checks.sexes_are_not_swapped],
    kinds=["duckdb"],
    private=True,
)
def team_totals(work: Work) -> None:
    with step_engine(work, TEAM_EVIDENCE, TEACHING_EVIDENCE) as connection:
        connection.execute(
            """CREATE VIEW evidence AS FROM team_evidence ANTI JOIN teaching_evidence USING (source_id);
               CREATE VIEW floors AS SELECT DISTINCT source_id, suppression_floor FROM evidence"""
        )
        write_table(connection, team.team_totals_query(totals.name_totals_query(connection)), work)


@step(EVIDENCE, _GROUP, inputs=[SOURCE_EVIDENCE, TEAM_EVIDENCE], kinds=["duckdb"])
def evidence(work: Work) -> None:
    with step_engine(work, SOURCE_EVIDENCE, TEAM_EVIDENCE) as connection:
        if len(connection.sql(team.PUBLISHED_ROWS)):
            write_table(connection, f"FROM source_evidence UNION ALL BY NAME {team.PUBLISHED_ROWS}", work)
        else:
            shutil.copyfile(work.path(SOURCE_EVIDENCE), work.path(EVIDENCE))


@step(DROPPED_ROWS, _GROUP, inputs=[SOURCE_EVIDENCE, TEAM_EVIDENCE])
def dropped_rows(work: Work) -> pl.LazyFrame:
    files = [work.folder(table) / DROPPED_FILE for table in (SOURCE_EVIDENCE, TEAM_EVIDENCE)]
    return pl.scan_parquet(files, glob=False).sort(DROPPED_ROWS.key)


def team_steps(lists: Sequence[Source]) -> list[Step]:
    return [_team_evidence(lists), teaching_evidence, evidence, dropped_rows]

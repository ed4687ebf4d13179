"""Bringing one `[tables.<id>]` up to date."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import duckdb
import polars as pl

from nameatlas.databases.database import Database, quoted
from nameatlas.databases.entry import TableEntry
from nameatlas.databases.mark import Mark, hash_of_names, own_mark
from nameatlas.databases.session import transaction
from nameatlas.databases.staging import ROW, Staging
from nameatlas.scoring.batches import SCORE_COLUMNS, scored_batches
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.finding import find_columns
from nameatlas.scoring.sample import Sample
from nameatlas.scoring.splitting import PERSON_COLUMNS, split_batches
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.releases.manifest import Manifest


class LostRowsError(NameAtlasError):
    """The new table would not hold what was scored, so the old one stays."""


@dataclass(frozen=True)
class ScoredTable:
    """What a run may report: counts and column names, and never a value from a row."""

    reused: bool
    mark: Mark
    read: PeopleColumns
    types: dict[str, str]  # of all its columns
    labels: dict[str, str]  # what each added column is called in it
    rows: int
    scored: int
    unknown_countries: int


def keep_scored(
    table_id: str, entry: TableEntry, release_file: Path, warn: Callable[[str], None] = lambda text: None
) -> ScoredTable:
    with transaction(entry.connection) as database:
        table = database.full_name(entry.table)
        database.begin(table)
        before = own_mark(database, table, table_id)
        # Opened after any wait for another run, so that the last to write has the newest release.
        with scoring_connection(release_file) as release:
            staging = Staging(database, entry.query, [*(PERSON_COLUMNS if entry.split else ()), *SCORE_COLUMNS])
            columns = _found_columns(staging.sample(release), entry, warn)
            mark = Mark(
                table_id,
                Manifest.of_release(release).content_id,
                rows=database.count(table) if before else 0,
                columns=hash_of_names([*staging.columns, *staging.labels.values()]),
                inputs=fingerprint([staging.digest(), asdict(columns)]),
            )
            if not (reused := mark == before):
                mark = replace(mark, rows=staging.add_scores(_scores(release, staging, columns, entry.split)))
                write = database.replace if before else database.create
                write(table, staging.scored_query, mark.comment)
        counts = _counts(database, table, staging.labels)
        result = ScoredTable(reused, mark, columns, database.types(table), staging.labels, *counts)
        if result.rows != mark.rows or result.rows < staging.height:
            raise LostRowsError(
                f"{table} would hold {result.rows:,} rows, of {staging.height:,} read and {mark.rows:,} scored: "
                "look for a trigger, rule or policy on it"
            )
        return result


def _found_columns(sample: Sample, entry: TableEntry, warn: Callable[[str], None]) -> PeopleColumns:
    try:
        return find_columns(sample, entry.columns, entry.split, lambda note: warn(_in_keys(note)))
    except ValueError as error:
        raise NameAtlasError(f"can't use the query's rows: {_in_keys(str(error))}") from None


def _in_keys(advice: str) -> str:
    """An entry's keys stand for the flags of `predict`."""
    return re.sub(r" with --(name|country).*", r" with the key `\1`", advice)


def _scores(
    release: duckdb.DuckDBPyConnection, staging: Staging, columns: PeopleColumns, split: bool
) -> Iterator[pl.DataFrame]:
    """`ROW` and the added columns."""
    batches, kept = staging.batches(columns.used), {ROW: ROW}
    if split:
        labels = [staging.labels[column] for column in PERSON_COLUMNS]
        batches = split_batches(release, batches, columns.names, labels)
        columns, kept = replace(columns, name=labels[0]), kept | dict(zip(PERSON_COLUMNS, labels, strict=True))
    for batch, found in scored_batches(release, batches, columns):
        yield batch.rows.select(**kept).hstack(found.select(SCORE_COLUMNS))


def _counts(database: Database, table: str, labels: dict[str, str]) -> tuple[int, ...]:
    """All rows, those with a score, and those whose country is not known."""
    maleness, reason = quoted(labels["maleness"]), quoted(labels["reason"])
    unknown_country = f"CASE WHEN {reason} LIKE '%unknown country%' THEN 1 END"
    [counts] = database.rows(f"SELECT count(*), count({maleness}), count({unknown_country}) FROM {table}")
    return tuple(map(int, counts))

"""`predict` and `share` for Polars, pandas and Arrow. Each returns the kind of table that it was given."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from nameatlas.scoring.batches import SCORE_COLUMNS, SHARE_COLUMNS, added_labels, scores, shares
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.errors import naming_the_table
from nameatlas.scoring.finding import find_columns
from nameatlas.scoring.frame_kinds import FrameKind, kind_of
from nameatlas.scoring.lazy import lazily_scored
from nameatlas.scoring.lone_columns import as_table
from nameatlas.scoring.release_files import release_file
from nameatlas.scoring.sample import Sample, spread_rows
from nameatlas.scoring.splitting import PERSON_COLUMNS, people_in
from nameatlas.scoring.tally import Tally
from nameatlas.scoring.whole_column import SMALL_TABLE
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.headings import find_heading

_first_process = cache(os.getpid)


def predict(
    frame: Any,
    name: str | None = None,
    *,
    given: str | None = None,
    middle: str | None = None,
    family: str | None = None,
    title: str | None = None,
    country: str | None = None,
    birth_year: str | None = None,
    default_country: str | None = None,
    order: str = "auto",
    split: bool = False,
    release: str | Path | None = None,
) -> Any:
    """The same rows, with `maleness` and the columns that explain it. A score describes a name, never a person.

    `name` is a column of names in any form; `given` has given names only, and may come with `middle` and `family`.
    A column that is not named is looked for by its heading and contents; pass "" to do without one.
    `order` is "auto", "given-first" or "family-first". `split` gives a row for each person listed in a cell.
    A list or a Series of names gives a table too, and its `country` is a country, not a column.
    """
    asked = PeopleColumns(
        name, given, family, country, birth_year, middle, title, default_country=default_country, order=order
    )
    refuse_after_fork()
    if isinstance(frame, pl.LazyFrame) and not split:
        return lazily_scored(frame, asked, release_file(release))
    frame, asked = as_table(frame, asked)
    table = kind_of(frame)
    with scoring_connection(release, is_small_job=len(table.frame) <= SMALL_TABLE and not split) as connection:
        with naming_the_table():
            columns = find_columns(sample_of(connection, table), asked, split)
        if split:
            table, columns = _split(connection, table, columns)
        found = scores(connection, table.read(columns.used), columns).select(SCORE_COLUMNS)
    found.columns = added_labels(SCORE_COLUMNS, table.columns)
    return table.extended(found)


def share(
    frame: Any,
    name: str | None = None,
    *,
    given: str | None = None,
    middle: str | None = None,
    family: str | None = None,
    title: str | None = None,
    country: str | None = None,
    birth_year: str | None = None,
    default_country: str | None = None,
    order: str = "auto",
    split: bool = False,
    by: str | Sequence[str] | None = None,
    release: str | Path | None = None,
) -> Any:
    """The share of women with a 95% interval: one row, or one for each value of the `by` columns.

    The other arguments are those of `predict`.
    """
    asked = PeopleColumns(
        name, given, family, country, birth_year, middle, title, default_country=default_country, order=order
    )
    groups = by if isinstance(by, list | tuple) else [] if by is None else [by]
    refuse_after_fork()
    frame, asked = as_table(frame, asked)
    table = kind_of(frame)
    with scoring_connection(release, is_small_job=len(table.frame) <= SMALL_TABLE and not split) as connection:
        with naming_the_table():
            found_columns = find_columns(sample := sample_of(connection, table), asked, split)
            table, columns = _split(connection, table, found_columns) if split else (table, found_columns)
            keys = list(dict.fromkeys(find_heading(table.columns, str(each)) for each in groups))
        tally = Tally(columns)
        _, first_rows, found = shares(connection, [table.read([*columns.used, *keys])], columns, keys, tally)
        tally.require_people(sample, found_columns.names)
    found.columns = added_labels(SHARE_COLUMNS, keys)
    return table.taken(first_rows, keys).extended(found) if keys else table.converted(found)


def refuse_after_fork() -> None:
    # A fork copies Polars' pool of threads without the threads, so that its next query would wait forever.
    if _first_process() != os.getpid():
        raise NameAtlasError(
            "nameatlas can't run in a process forked from one that has used it: start the workers with "
            'multiprocessing.get_context("spawn"), or pass the whole table to one call, which uses every core'
        )


def sample_of(connection: duckdb.DuckDBPyConnection, table: FrameKind) -> Sample:
    rows = spread_rows(len(table.frame))
    return Sample(connection, table.columns, lambda column: table.taken(rows, [column]).first_column())


def _split(
    connection: duckdb.DuckDBPyConnection, table: FrameKind, columns: PeopleColumns
) -> tuple[FrameKind, PeopleColumns]:
    rows, people = people_in(connection, table.read([columns.names]).to_series())
    people.columns = added_labels(PERSON_COLUMNS, table.columns)
    return kind_of(table.repeated(rows).extended(people)), replace(columns, name=people.columns[0])

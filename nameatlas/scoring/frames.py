"""`predict` and `share` for Polars, pandas and Arrow. Each returns the kind of table that it was given."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from nameatlas.scoring.batches import SCORE_COLUMNS, SHARE_COLUMNS, added_labels, scores, shares
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.frame_kinds import kind_of
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.headings import find_heading

Frame = TypeVar("Frame")


def predict(
    frame: Frame,
    name: str | None = None,
    *,
    given: str | None = None,
    family: str | None = None,
    country: str | None = None,
    birth_year: str | None = None,
    release: str | Path | None = None,
) -> Frame:
    """The same rows, with `maleness` and the columns that explain it. A score describes a name, never a person.

    `name` is a column of names in any form; `given` is one of given names only, and may come with `family`.
    A column that is not named is looked for by its heading; pass "" to do without one.
    """
    table = kind_of(frame)
    columns, _ = _find(table.columns, PeopleColumns(name, given, family, country, birth_year))
    with scoring_connection(release) as connection:
        found = scores(connection, table.read(columns.chosen.values()), columns)
    found.columns = added_labels(SCORE_COLUMNS, table.columns)
    return table.extended(found)


def share(
    frame: Frame,
    name: str | None = None,
    *,
    given: str | None = None,
    family: str | None = None,
    country: str | None = None,
    birth_year: str | None = None,
    by: str | Sequence[str] | None = None,
    release: str | Path | None = None,
) -> Frame:
    """The share of women with a 95% interval: one row, or one for each value of the `by` columns.

    The other arguments are those of `predict`.
    """
    table = kind_of(frame)
    asked = by if isinstance(by, list | tuple) else [] if by is None else [by]
    columns, keys = _find(table.columns, PeopleColumns(name, given, family, country, birth_year), asked)
    with scoring_connection(release) as connection:
        _, first_rows, found = shares(connection, [table.read([*columns.chosen.values(), *keys])], columns, keys)
    found.columns = added_labels(SHARE_COLUMNS, keys)
    return table.taken(first_rows, keys).extended(found) if keys else table.converted(found)


def _find(columns: list[str], asked: PeopleColumns, by: Sequence[object] = ()) -> tuple[PeopleColumns, list[str]]:
    try:
        return asked.found_in(columns), list(dict.fromkeys(find_heading(columns, str(each)) for each in by))
    except ValueError as error:
        raise NameAtlasError(f"can't use this table: {error}") from error

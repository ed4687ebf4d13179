"""How well the release does on a table whose people's sexes are recorded."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import duckdb
import polars as pl

from nameatlas.scoring.batches import added_labels, shares
from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.errors import naming_the_table
from nameatlas.scoring.finding import find_columns
from nameatlas.scoring.frame_kinds import kind_of
from nameatlas.scoring.frames import refuse_after_fork, sample_of
from nameatlas.scoring.tally import Tally
from nameatlas.scoring.truth import read_truth
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.headings import find_heading
from nameatlas.warehouse.formats.table import free_label

MEASURES = ("rows", "error", "unanswered", "confident_error", "calibration_error", "true_female_share", "female_share")
_CONFIDENT_FEMALE, _CONFIDENT_MALE = 0.1, 0.9
_CALIBRATION_BINS = 10
_SCORE, _IS_MALE = pl.col("maleness"), pl.col("is_male")

Frame = TypeVar("Frame")


def evaluate(
    frame: Frame,
    name: str | None = None,
    *,
    truth: str,
    by: str | Sequence[str] | None = None,
    male: object = None,
    female: object = None,
    given: str | None = None,
    middle: str | None = None,
    family: str | None = None,
    title: str | None = None,
    country: str | None = None,
    birth_year: str | None = None,
    default_country: str | None = None,
    order: str = "auto",
    release: str | Path | None = None,
) -> Frame:
    """The errors against the column `truth`, as fractions: one row, or one for each value of the `by` columns.

    `male` and `female` are the values of `truth` that stand for each, where it holds codes such as 1 and 2.
    Rows that are recorded as neither are left out. The other arguments are those of `predict`.
    """
    asked = PeopleColumns(
        name, given, family, country, birth_year, middle, title, default_country=default_country, order=order
    )
    groups = by if isinstance(by, list | tuple) else [] if by is None else [by]
    refuse_after_fork()
    table = kind_of(frame)
    with scoring_connection(release) as connection:
        with naming_the_table():
            columns = find_columns(sample_of(connection, table), asked)
            truth, *keys = (find_heading(table.columns, str(each)) for each in (truth, *groups))
        keys = list(dict.fromkeys(keys))
        refuse_to_score_from(truth, columns)
        rows = table.read([*columns.used, truth, *keys])
        is_male = read_truth(rows[truth], male, female).is_male
        first_rows, found = measures(connection, rows, is_male, keys, ScoreKeeper(columns))
    return table.taken(first_rows, keys).extended(found) if keys else table.converted(found)


def refuse_to_score_from(truth: str, columns: PeopleColumns) -> None:
    """A column of Mr and Mrs could otherwise be both the title and the truth, and would agree with itself."""
    if truth in columns.used:
        role = next((role for role, column in columns.chosen.items() if column == truth), "country")
        raise NameAtlasError(
            f'{truth!r} can\'t be both the truth and the {role}: choose another {role}, or "" for none'
        )


class ScoreKeeper(Tally):
    """Keeps the scores that a share is worked out from."""

    def __init__(self, columns: PeopleColumns) -> None:
        super().__init__(columns)
        self.columns = columns
        self.scores = pl.Series("maleness", dtype=pl.Float64)

    def add(self, rows: pl.DataFrame, found: pl.DataFrame) -> None:
        super().add(rows, found)
        self.scores.append(found["maleness"])


def measures(
    connection: duckdb.DuckDBPyConnection, rows: pl.DataFrame, is_male: pl.Series, by: Sequence[str], kept: ScoreKeeper
) -> tuple[pl.Series, pl.DataFrame]:
    """In the order of the groups: their first rows' numbers, and their `MEASURES`.

    Rows without a truth are scored too, since a name is read in the light of its whole column.
    """
    has_truth = is_male.is_not_null().alias(free_label("has_truth", rows.columns))
    keys = [*by, has_truth.name]
    rows = rows.with_columns(has_truth)
    _, first_rows, estimates = shares(connection, [rows], kept.columns, keys, kept)
    people = pl.DataFrame({"is_male": is_male, "maleness": kept.scores}).with_row_index("row")
    people = people.with_columns(group=pl.col("row").first().over([rows[key] for key in keys])).filter(has_truth)
    found = (
        estimates.select("female_share", group=first_rows)
        .join(_errors(people), on="group", maintain_order="left")
        .join(_calibration_errors(people), on="group", how="left", maintain_order="left")
        .with_columns(pl.col(pl.Float64).round(4))
    )
    return found["group"], found.select(**dict(zip(added_labels(MEASURES, by), MEASURES, strict=True)))


def _errors(people: pl.DataFrame) -> pl.DataFrame:
    is_wrong = pl.when(_IS_MALE).then(_SCORE <= 0.5).otherwise(_SCORE >= 0.5).fill_null(True)
    return people.group_by("group").agg(
        rows=pl.len().cast(pl.Int64),
        error=is_wrong.mean(),
        unanswered=_SCORE.is_null().mean(),
        confident_error=is_wrong.filter(~_SCORE.is_between(_CONFIDENT_FEMALE, _CONFIDENT_MALE, closed="none")).mean(),
        true_female_share=1 - _IS_MALE.mean(),
    )


def _calibration_errors(people: pl.DataFrame) -> pl.DataFrame:
    """A score holds where the sexes are equally many, so each weighs half. A group of one sex has no such figure."""
    weight = 0.5 / pl.len().over("group", "is_male")
    return (
        people.drop_nulls("maleness")
        .filter(_IS_MALE.n_unique().over("group") == 2)
        .with_columns(miss=weight * (_SCORE - _IS_MALE.cast(pl.Float64)))
        .group_by("group", bin=(_SCORE * _CALIBRATION_BINS).floor().clip(0, _CALIBRATION_BINS - 1))
        .agg(pl.sum("miss"))
        .group_by("group")
        .agg(calibration_error=pl.col("miss").abs().sum())
    )

"""One name's answer, for Python."""

import os
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from nameatlas.scoring import one_name
from nameatlas.scoring.connection import scoring_connection
from nameatlas.scoring.kept import Answer, kept_release
from nameatlas.scoring.release_files import RELEASE_VARIABLE, release_file

if TYPE_CHECKING:
    import polars as pl


def lookup(
    name: str | None,
    country: str | None = None,
    birth_year: int | str | None = None,
    *,
    release: str | Path | None = None,
) -> Answer:
    """One name's answer, with `predict`'s columns as attributes. A score describes a name, never a person."""
    path = _remembered_file(release, os.environ.get(RELEASE_VARIABLE), os.environ.get("NAMEATLAS_HOME"), os.getcwd())  # noqa: PTH109
    return kept_release(path).answer(_text(name), _text(country), _text(birth_year))


@lru_cache(maxsize=32)
def _remembered_file(release: str | Path | None, *surroundings: str | None) -> Path:
    """Reading the settings takes many times as long as a repeated look-up."""
    return release_file(release)


def _text(cell: object) -> str:
    """A missing value of pandas is empty too."""
    is_missing = cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT"))
    return "" if is_missing else str(cell)


def explain(
    name: str, country: str | None = None, birth_year: int | str | None = None, *, release: str | Path | None = None
) -> "pl.DataFrame":
    """Why a name has its score: rows of `step`, `detail` and `maleness`, which end in the answer."""
    import polars as pl

    with scoring_connection(release, is_small_job=True) as connection:
        steps = one_name.explanation(connection, name, country, birth_year)
    return pl.DataFrame(steps, {"step": pl.String, "detail": pl.String, "maleness": pl.Float64})

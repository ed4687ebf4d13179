"""One name's answer, for Python."""

from pathlib import Path
from typing import TYPE_CHECKING

from nameatlas.scoring import one_name
from nameatlas.scoring.connection import scoring_connection

if TYPE_CHECKING:
    import polars as pl


def explain(
    name: str, country: str | None = None, birth_year: int | str | None = None, *, release: str | Path | None = None
) -> "pl.DataFrame":
    """Why a name has its score: rows of `step`, `detail` and `maleness`, which end in the answer."""
    import polars as pl

    with scoring_connection(release) as connection:
        steps = one_name.explanation(connection, name, country, birth_year)
    return pl.DataFrame(steps, {"step": pl.String, "detail": pl.String, "maleness": pl.Float64})

"""The small look-up tables: how each culture forms names, and how tables order them."""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from nameatlas.warehouse.names.countries import CULTURE_DEFAULTS, countries

NO_COUNTRY = 0
_SECOND_FAMILY_ANYWHERE = -0.5  # between the countries that have one family name and those that have two
_NEVER_IMPOSSIBLE = 1e-5


def _toml(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))


_ENDING_GROUPS = _toml("endings.toml")["endings"]
ENDINGS = sorted({ending for group in _ENDING_GROUPS for ending in group["words"].split()})


def cultures() -> pl.DataFrame:
    """Each country's traits under its `culture_id`, and the default ones for no country."""
    unknown = CULTURE_DEFAULTS | {
        "culture_id": NO_COUNTRY,
        "culture": "",
        "second_family_name": _SECOND_FAMILY_ANYWHERE,
    }
    known = countries().rename({"country_id": "culture_id"})
    rows = pl.concat([pl.DataFrame([unknown]), known], how="diagonal_relaxed")
    return rows.with_columns(habit=1 / (1 + (-pl.col("family_first")).exp()))


def family_endings() -> pl.DataFrame:
    rows = [
        (ENDINGS.index(ending) + 1, culture_id, float(weight))
        for group in _ENDING_GROUPS
        for culture_id, culture in cultures().select("culture_id", "culture").iter_rows()
        if culture not in group.get("except", "").split()
        if (weight := group["weight"] if culture in group["cultures"].split() else group.get("elsewhere"))
        for ending in group["words"].split()
    ]
    return pl.DataFrame(rows, ["ending_id", "culture_id", "weight"], orient="row")


def order_priors() -> pl.DataFrame:
    priors = _toml("order_priors.toml")
    styles = {style: np.array(chances) for style, chances in priors["styles"].items()}

    def by_share(kind: dict[str, float], usual_style: str) -> np.ndarray:
        by_habit = kind.get("habit", 0) * styles[usual_style]
        return _NEVER_IMPOSSIBLE + by_habit + sum(kind.get(style, 0) * chances for style, chances in styles.items())

    return pl.concat(
        pl.DataFrame(
            {
                "kind": name,
                "kind_prior": kind["prior"],
                "share": priors["shares"],
                "given_first_prior": by_share(kind, "given_first"),
                "family_first_prior": by_share(kind, "family_first"),
            }
        )
        for name, kind in priors["kinds"].items()
    )

"""A page that shows a name in every country and by year of birth, and why."""

import json
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import duckdb

from nameatlas.models.plots.pages import render
from nameatlas.web.name_profile import name_profile

_BASES = {
    "country": "local evidence",
    "world": "evidence from elsewhere with the model",
    "model": "no evidence, only the spelling or a title",
    "override": "an override",
}
# The same for every name, so that a country keeps its colour from one chart to the next.
_COUNTRIES_BY_YEAR = """
    SELECT country_code FROM evidence WHERE birth_year IS NOT NULL GROUP BY ALL ORDER BY count(*) DESC, country_code"""


def world_map_html(
    connection: duckdb.DuckDBPyConnection,
    names: Sequence[str],
    country: str | None = None,
    birth_year: str | None = None,
    *,
    plotly_src: str | None = None,
) -> str:
    """A complete page. It holds plotly.js too, unless `plotly_src` says where to load that from."""
    return render(
        "world_map.html",
        profiles=[vars(name_profile(connection, name, country, birth_year)) for name in names],
        birth_year=birth_year,
        release=_release(connection),
        bases=_BASES,
        countries_by_year=[code for (code,) in connection.execute(_COUNTRIES_BY_YEAR).fetchall()],
        shapes=json.loads((files("nameatlas.models.plots") / "countries.json").read_bytes()),
        plotly_src=plotly_src,
        plotly_js=None if plotly_src else (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"),
    )


def _release(connection: duckdb.DuckDBPyConnection) -> dict[str, Any]:
    [(row,)] = connection.execute(
        "SELECT release FROM (SELECT * EXCLUDE (manifest) FROM release_manifest) AS release"
    ).fetchall()
    return row

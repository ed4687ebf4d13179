"""A page that shows a name in every country, by year of birth and by source."""

import json
from dataclasses import asdict, dataclass
from importlib.resources import files
from typing import Any

import duckdb

from nameatlas.models.plots.pages import render
from nameatlas.scoring.one_name import lookup, name_literal, scored_rows
from nameatlas.warehouse.sql import sql_text

Rows = list[dict[str, Any]]

_BASES = {
    "country": "local evidence",
    "world": "evidence from elsewhere with the model",
    "model": "the model alone",
}
_TREND_COUNTRIES = 5
_PERIOD = 5  # years: the release keeps no finer trend

_IN_EVERY_COUNTRY = (
    "SELECT country_code AS country, NULL::INT AS birth_year, country AS place FROM countries ORDER BY place"
)
_IN_EACH_PERIOD = f"""
    WITH periods AS (
        SELECT country_code, birth_year // {_PERIOD} * {_PERIOD} AS birth_year,
            sum(coalesce(male_count, 0) + coalesce(female_count, 0)) AS births
        FROM evidence WHERE name_key = {{key}} AND birth_year IS NOT NULL GROUP BY ALL
    ), largest AS (
        SELECT country_code, sum(births) AS total FROM periods JOIN countries USING (country_code)
        GROUP BY ALL ORDER BY total DESC, country_code LIMIT {_TREND_COUNTRIES})
    SELECT country_code AS country, birth_year, countries.country AS place
    FROM periods JOIN largest USING (country_code) JOIN countries USING (country_code)
    ORDER BY total DESC, country_code, birth_year"""
_SHOWN = ("country_code", "birth_year", "maleness", "basis", "evidence_count")
_SOURCES = """
    SELECT source_id, publisher, licence, said.kind,
        CASE count(DISTINCT said.country_code) WHEN 0 THEN 'world' WHEN 1 THEN min(said.country_code)
             ELSE count(DISTINCT said.country_code) || ' countries' END AS places,
        sum(counted)::BIGINT AS people,
        coalesce(weighted_avg(male_share, nullif(counted, 0)), avg(male_share)) AS male_share
    FROM (SELECT *, coalesce(male_count, 0) + coalesce(female_count, 0) AS counted
          FROM evidence WHERE name_key = {key}) AS said
    JOIN sources USING (source_id)
    GROUP BY source_id, publisher, licence, said.kind ORDER BY people DESC, source_id, said.kind"""


@dataclass(frozen=True)
class NameProfile:
    """All that the page shows of one name. Each score comes from the macro behind `predict`."""

    name: str
    worldwide: dict[str, Any]
    countries: Rows
    trend: Rows
    sources: Rows


def name_profile(connection: duckdb.DuckDBPyConnection, name: str) -> NameProfile:
    name = name.replace("\0", " ")
    worldwide = lookup(connection, name)
    key = sql_text(worldwide["given_name"] or "")

    def answers(questions: str) -> Rows:
        rows = scored_rows(connection, f"SELECT {name_literal(name)} AS name, * FROM ({questions})")
        return [{"country": row["place"]} | {column: row[column] for column in _SHOWN} for row in rows]

    trend, sources = answers(_IN_EACH_PERIOD.format(key=key)), _rows(connection, _SOURCES.format(key=key))
    return NameProfile(name, worldwide, answers(_IN_EVERY_COUNTRY), trend, sources)


def world_map_html(
    connection: duckdb.DuckDBPyConnection, name: str, compare: str | None = None, *, plotly_src: str | None = None
) -> str:
    """A complete page. It holds plotly.js too, unless `plotly_src` says where to load that from."""
    names = [name, compare] if compare and compare.strip() else [name]
    return render(
        "world_map.html",
        profiles=[asdict(name_profile(connection, each)) for each in names],
        bases=_BASES,
        shapes=json.loads((files("nameatlas.models.plots") / "countries.json").read_bytes()),
        plotly_src=plotly_src,
        plotly_js=None if plotly_src else (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"),
    )


def _rows(connection: duckdb.DuckDBPyConnection, query: str) -> Rows:
    found = connection.execute(query)
    columns = [column[0] for column in found.description]
    return [dict(zip(columns, row, strict=True)) for row in found.fetchall()]

"""All that the world map shows of one name. Each score comes from the macro behind `predict`."""

from dataclasses import dataclass
from typing import Any

import duckdb

from nameatlas.scoring.one_name import lookup, name_literal, scored_rows
from nameatlas.warehouse.sql import cell_literal, read_sql
from nameatlas.web.explanations import Steps, explanations

Rows = list[dict[str, Any]]

_TREND_COUNTRIES = 5
_PERIOD = 5  # years: the release keeps no finer trend
_SHOWN = ("place", "country_code", "birth_year", "maleness", "perceived_gender", "basis", "evidence_count", "reason")
_EVERYWHERE = """
    SELECT {name} AS name, {birth_year} AS birth_year, country_code AS country, place
    FROM (SELECT country_code, country AS place FROM countries UNION ALL SELECT NULL, 'Worldwide')
    ORDER BY country_code IS NOT NULL, strip_accents(place)"""
_NO_POOLED_SPELLINGS = "(SELECT '' AS name_key, '' AS spelling, '' AS source_id, '' AS relation WHERE false)"


@dataclass(frozen=True)
class NameProfile:
    name: str
    answer: dict[str, Any]  # for the country that was asked for
    places: Rows  # the world, then each country; `steps` in each holds positions in the list below
    steps: Steps  # each told once, since most are the same everywhere
    trend: Rows


def name_profile(
    connection: duckdb.DuckDBPyConnection, name: str, country: str | None = None, birth_year: str | None = None
) -> NameProfile:
    name = name.replace("\0", " ")
    answer = lookup(connection, name, country, birth_year)
    everywhere = _EVERYWHERE.format(name=name_literal(name), birth_year=cell_literal(birth_year))
    places = [{column: row[column] for column in _SHOWN} for row in scored_rows(connection, everywhere)]
    positions: dict[tuple[Any, ...], int] = {}
    for place, steps in zip(places, explanations(connection, everywhere) or [], strict=False):
        place["steps"] = [positions.setdefault(tuple(step.items()), len(positions)) for step in steps]
    return NameProfile(name, answer, places, [dict(step) for step in positions], _trend(connection, name, answer))


def _trend(connection: duckdb.DuckDBPyConnection, name: str, answer: dict[str, Any]) -> Rows:
    has_pooled_spellings = ("pooled_spellings",) in connection.execute("SHOW TABLES").fetchall()
    values = {
        "given_name": answer["given_name"] or "",
        "asked": answer["country_code"] or "",
        "period": _PERIOD,
        "most_countries": _TREND_COUNTRIES,
    }
    periods = read_sql(__file__, "trend_periods.sql", values)
    stand_in = "" if has_pooled_spellings else f"WITH pooled_spellings AS {_NO_POOLED_SPELLINGS}"
    rows = scored_rows(connection, f"{stand_in} SELECT {name_literal(name)} AS name, * FROM ({periods})")
    return [{column: row[column] for column in (*_SHOWN, "has_births")} for row in rows]

"""Asking a release's shortcut for one plain name, with what many look-ups have in common kept in memory."""

import re
from typing import Any

import duckdb

from nameatlas.warehouse.sql import cell_literal, sql_text

_YEAR = re.compile("(?:1[0-9]|20)[0-9]{2}")


class Shortcut:
    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        """Raises `CatalogException` for a release that has none."""
        self._cursor = cursor
        self._plain_name = re.compile(self._row("SELECT _na_shortcut_pattern()")[0])
        self._exceptions = frozenset(self._row("SELECT list(word) FROM _na_shortcut_exceptions")[0])
        self._countries: dict[str, int | None] = {"": None}

    def answer(self, name: str, country: str, birth_year: str) -> tuple[Any, ...]:
        """The columns of `predict`, or none where the stages have to be run."""
        if not self._plain_name.fullmatch(name) or (birth_year and not _YEAR.fullmatch(birth_year)):
            return ()
        first, _, second = name.replace(",", "").partition(" ")
        if self._exceptions.intersection((first.lower(), second.lower())) or not self._knows(country):
            return ()
        country_id, born = self._countries[country], int(birth_year) if birth_year else None
        if not second:
            return self._call("_na_lone_given_name", country_id, born, first)
        reading = self._call("_na_sure_reading", country_id, first, second, "," in name)
        return reading and self._call("_na_given_and_family_name", country_id, born, *reading)

    def _knows(self, country: str) -> bool:
        if country not in self._countries:
            alone = f"WITH _na_one(country) AS (SELECT {cell_literal(country)})"
            country_id, is_unknown = self._row(f"{alone} SELECT country_id, is_unknown FROM _na_countries('_na_one')")
            if is_unknown:
                return False
            self._countries[country] = country_id
        return True

    def _call(self, macro: str, *arguments: object) -> tuple[Any, ...]:
        return self._row(f"FROM {macro}({', '.join(map(_literal, arguments))})")

    def _row(self, query: str) -> tuple[Any, ...]:
        return next(iter(self._cursor.execute(query).fetchall()), ())


def _literal(value: object) -> str:
    if isinstance(value, float):
        return f"'{value}'::FLOAT"
    return "NULL" if value is None else sql_text(value) if isinstance(value, str) else str(value)

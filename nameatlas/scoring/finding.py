"""Completing the user's choice of columns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nameatlas.scoring.columns import PeopleColumns
from nameatlas.scoring.country_columns import country_columns
from nameatlas.scoring.known_headings import headed, usual_headings
from nameatlas.scoring.name_columns import name_columns, none_found
from nameatlas.scoring.sample import Sample
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.headings import find_heading, listed

_BY_HEADING_ALONE = ("birth_year", "name_order")


def wanted_headings(asked: PeopleColumns) -> list[str]:
    """Those by which a file's header row is known."""
    names = () if asked.names else ("full_name", "name", "person", "given", "family", "family_beside_given")
    return [*asked.chosen.values(), *usual_headings(*names, "country", "birth_year")]


def find_columns(
    sample: Sample, asked: PeopleColumns, split: bool = False, note: Callable[[str], None] = lambda text: None
) -> PeopleColumns:
    """Raises `ValueError` with the cause. Beside names that the user chose, no other part of a name is looked for."""
    if split and (asked.given or asked.middle or asked.family or asked.title):
        raise NameAtlasError("only a column of whole names can be split into people")
    if asked.default_country and any(sample.unknown_countries([asked.default_country]).values()):
        raise NameAtlasError(f"the default country {asked.default_country!r} is not known: give its ISO code")
    found = _with(asked, {role: find_heading(sample.columns, wanted) for role, wanted in asked.chosen.items()})
    if not found.names:
        found = _completed(found, name_columns(sample, _free(sample, found), found.family, whole_only=split))
    if not found.names:
        raise none_found(sample.columns)
    found = _completed(
        found, {role: next(iter(headed(_free(sample, found), role)), None) for role in _BY_HEADING_ALONE}
    )
    if found.country is not None:
        return found
    countries, rivals = country_columns(sample, _free(sample, found), found.names)
    if rivals:
        note(f"No country is used, as several columns hold one: choose one of {listed(rivals)} with --country.")
    return replace(found, country=next(iter(countries), None), other_countries=tuple(countries[1:]))


def _free(sample: Sample, found: PeopleColumns) -> list[str]:
    used = found.used
    return [column for column in sample.columns if column not in used]


def _completed(found: PeopleColumns, roles: dict[str, str | None]) -> PeopleColumns:
    return _with(found, {role: column for role, column in roles.items() if getattr(found, role) is None})


def _with(found: PeopleColumns, roles: dict[str, Any]) -> PeopleColumns:
    return replace(found, **roles)

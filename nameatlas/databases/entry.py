"""The `[tables.<id>]` entries of `nameatlas.toml`."""

import re
from dataclasses import fields
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from nameatlas.scoring.columns import PeopleColumns
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import SETTINGS_FILE, Settings

IDENTIFIER = r'[^\W\d][\w$]*|"(?:[^"]|"")+"'


class TableEntry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    connection: str = Field(repr=False)
    query: str = Field(repr=False)
    table: str
    name: str | None = None
    given: str | None = None
    middle: str | None = None
    family: str | None = None
    title: str | None = None
    country: str | None = None
    birth_year: str | None = None
    default_country: str | None = None
    order: Literal["auto", "given-first", "family-first"] = "auto"
    split: bool = False
    deps: tuple[str, ...] = ()
    schedule: str | None = None

    @field_validator("query")
    @classmethod
    def _as_subquery(cls, query: str) -> str:
        """Without its closing semicolon, and with a line end for a closing comment."""
        return re.sub(r";(?=\s*(?:--[^\n']*\s*)?$)", "", query) + "\n"

    @field_validator("table")
    @classmethod
    def _is_sql_name(cls, table: str) -> str:
        if not re.fullmatch(rf"(?:{IDENTIFIER})(?:\.(?:{IDENTIFIER})){{0,2}}", table):
            raise ValueError('write it as in SQL, such as crm.scored or crm."Scored people"')
        return table

    @property
    def columns(self) -> PeopleColumns:
        return PeopleColumns(**self.model_dump(include={field.name for field in fields(PeopleColumns)}))


def table_entries(settings: Settings) -> dict[str, TableEntry]:
    """By id."""
    return {table_id: _entry(table_id, values) for table_id, values in settings.tables.items()}


def where(table_id: str) -> str:
    return f"[tables.{table_id}] in {SETTINGS_FILE}"


def _entry(table_id: str, values: Any) -> TableEntry:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", table_id):
        raise NameAtlasError(f"{where(table_id)}: choose an id of a-z, 0-9 and _")
    try:
        return TableEntry.model_validate(values)
    except ValidationError as error:
        faults = "; ".join(": ".join([*map(str, fault["loc"]), fault["msg"]]) for fault in error.errors())
        keys = ", ".join(TableEntry.model_fields)
        raise NameAtlasError(f"{where(table_id)}: {faults}. Its keys are: {keys}") from None

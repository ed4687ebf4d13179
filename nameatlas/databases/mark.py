"""The comment on a scored table. It says that the table is ours, and what it was made from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from nameatlas.databases.database import Database
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import fingerprint

_PATTERN = re.compile(
    r"nameatlas from \[tables\.(\w+)\].* Release (\w+), (\d+) rows, columns (\w+), inputs (\w+)\.", re.DOTALL
)


@dataclass(frozen=True)
class Mark:
    table_id: str
    content_id: str
    rows: int
    columns: str  # a hash of their names
    inputs: str  # a hash of the query's rows, and of how they were read

    @property
    def comment(self) -> str:
        return (
            f"Made by nameatlas from [tables.{self.table_id}], and replaced by its next run. "
            "A score describes a name, never a person. "
            f"Release {self.content_id}, {self.rows} rows, columns {self.columns}, inputs {self.inputs}."
        )


def hash_of_names(columns: Iterable[str]) -> str:
    return fingerprint(sorted(columns))


def own_mark(database: Database, table: str, table_id: str) -> Mark | None:
    """None if there is no such table yet. Refuses one that this entry didn't make, or whose columns it didn't."""
    if (comment := database.comment(table)) is None:
        return None
    advice = "so it is left as it is: choose another `table`, or drop it yourself"
    if not (found := _PATTERN.search(comment)):
        raise NameAtlasError(f"{table} exists, and its comment doesn't say that nameatlas made it, {advice}")
    maker, content_id, rows, columns, inputs = found.groups()
    if maker != table_id:
        raise NameAtlasError(f"{table} was made from [tables.{maker}], {advice}")
    if columns != hash_of_names(database.types(table)):
        raise NameAtlasError(f"someone has added, dropped or renamed a column of {table}, {advice}")
    return Mark(table_id, content_id, int(rows), columns, inputs)

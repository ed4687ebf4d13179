"""What scoring a table needs of a database. A subclass adds what standard SQL and ADBC leave open."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from adbc_driver_manager.dbapi import Connection

from nameatlas.databases.entry import IDENTIFIER


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quoted_list(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))


class Database(ABC):
    """A table's name is given as `full_name` returns it."""

    ROW_NUMBER = "row_number() OVER ()"

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @staticmethod
    @abstractmethod
    def connect(address: str) -> Connection:
        """To a URL without its scheme."""

    @staticmethod
    @abstractmethod
    def folded(name: str) -> str:
        """What the database makes of a name that has no quotes."""

    @abstractmethod
    def begin(self, table: str) -> None:
        """Readies the session to read a query and write this table."""

    @abstractmethod
    def comment(self, table: str) -> str | None:
        """None if nothing has that name, and empty if it has no comment."""

    @abstractmethod
    def make_temporary(self, table: str, query: str) -> None:
        """Only this session sees it, and no crash leaves it behind."""

    @abstractmethod
    def append(self, temporary_table: str, rows: pa.Table) -> None: ...

    @abstractmethod
    def types(self, table: str) -> dict[str, str]:
        """By column, as the database names them."""

    @abstractmethod
    def digest(self, table: str, columns: Sequence[str]) -> object:
        """It changes with any value in these columns, but not with the order of the rows."""

    @abstractmethod
    def create(self, table: str, query: str, comment: str) -> None:
        """Fails if the name is taken."""

    @abstractmethod
    def replace(self, table: str, query: str, comment: str) -> None:
        """Readers see the old rows or the new, and keep their grants and views."""

    def name_parts(self, table: str) -> list[str]:
        parts = re.findall(IDENTIFIER, table)
        return [part[1:-1].replace('""', '"') if part.startswith('"') else self.folded(part) for part in parts]

    def full_name(self, written: str) -> str:
        return ".".join(map(quoted, self.name_parts(written)))

    def run(self, *statements: str) -> None:
        with self.connection.cursor() as cursor:
            for statement in statements:
                cursor.adbc_statement.set_sql_query(statement)
                cursor.adbc_statement.execute_update()

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        with self.connection.cursor() as cursor:
            cursor.execute(query)
            yield from cursor.fetch_record_batch()

    def read(self, query: str) -> pa.Table:
        with self.connection.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetch_arrow_table()

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return list(zip(*(column.to_pylist() for column in self.read(query).columns), strict=True))

    def schema(self, table: str) -> pa.Schema:
        return self.read(f"SELECT * FROM {table} LIMIT 0").schema

    def count(self, table: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM {table}")[0][0])

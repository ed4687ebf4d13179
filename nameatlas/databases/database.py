"""What scoring a table needs of a database. A subclass adds what standard SQL and ADBC leave open.

ADBC's DB-API layer is passed over, as it imports pandas.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar

import pyarrow as pa
from adbc_driver_manager import INGEST_OPTION_MODE_APPEND, AdbcConnection, AdbcDatabase, AdbcStatement

from nameatlas.databases.entry import IDENTIFIER


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quoted_list(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))


class Database(ABC):
    """A table's name is given as `full_name` returns it."""

    ROW_NUMBER = "row_number() OVER ()"
    INGEST_OPTIONS: ClassVar[dict[str, str]] = {}  # to reach a temporary table

    def __init__(self, connection: AdbcConnection) -> None:
        self.connection = connection

    @staticmethod
    @abstractmethod
    def connect(address: str) -> AdbcDatabase:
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
        for text in statements:
            with AdbcStatement(self.connection) as statement:
                statement.set_sql_query(text)
                statement.execute_update()

    def append(self, temporary_table: str, rows: pa.Table) -> None:
        [name] = self.name_parts(temporary_table)
        target = {"adbc.ingest.target_table": name, "adbc.ingest.mode": INGEST_OPTION_MODE_APPEND}
        with AdbcStatement(self.connection) as statement:
            statement.set_options(**target, **self.INGEST_OPTIONS)
            statement.bind_stream(rows)
            statement.execute_update()

    @contextmanager
    def stream(self, query: str) -> Iterator[pa.RecordBatchReader]:
        with AdbcStatement(self.connection) as statement:
            statement.set_sql_query(query)
            with pa.RecordBatchReader.from_stream(statement.execute_query()[0]) as batches:
                yield batches

    def read(self, query: str) -> pa.Table:
        with self.stream(query) as batches:
            return batches.read_all()

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        return list(zip(*(column.to_pylist() for column in self.read(query).columns), strict=True))

    def schema(self, table: str) -> pa.Schema:
        return self.read(f"SELECT * FROM {table} LIMIT 0").schema

    def count(self, table: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM {table}")[0][0])

"""PostgreSQL, where a whole run is one transaction."""

import string
from collections.abc import Sequence
from typing import ClassVar

import adbc_driver_postgresql
from adbc_driver_manager import AdbcDatabase

from nameatlas.databases.database import Database, quoted, quoted_list
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.sql import sql_text

_SESSION = (
    # So that a run which has waited for another sees what that one wrote.
    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
    "SET LOCAL client_encoding = 'UTF8'",
    "SET LOCAL standard_conforming_strings = on",
    "SET LOCAL DateStyle = 'ISO'",
    # Temporary tables have no statistics, so the planner would take every join for one that is worth compiling.
    "SET LOCAL jit = off",
)
# While ALTER TABLE waits for one reader, all the others wait for it.
_LONGEST_WAIT_TO_ALTER = "30s"
_NO_ACTION, _RESTRICT = "a", "r"  # what a foreign key does on a delete
_NEW_SHAPE = "_nameatlas_shape"
_ASCII_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class PostgreSQL(Database):
    INGEST_OPTIONS: ClassVar = {"adbc.ingest.temporary": "true"}

    @staticmethod
    def connect(address: str) -> AdbcDatabase:
        return adbc_driver_postgresql.connect(f"postgresql://{address}")

    @staticmethod
    def folded(name: str) -> str:
        return name.translate(_ASCII_LOWER_CASE)

    def begin(self, table: str) -> None:
        """Waits for any other run that writes a table of this name."""
        lock = sql_text(f"nameatlas {self.name_parts(table)[-1]}")
        self.run(*_SESSION, f"SELECT pg_advisory_xact_lock(hashtextextended({lock}, 0))")

    def comment(self, table: str) -> str | None:
        found = self.rows(f"SELECT obj_description(oid, 'pg_class') FROM pg_class WHERE oid = {_oid(table)}")
        return (found[0][0] or "") if found else None

    def make_temporary(self, table: str, query: str) -> None:
        self.run(f"CREATE TEMPORARY TABLE {table} ON COMMIT DROP AS {query}")

    def types(self, table: str) -> dict[str, str]:
        return dict(
            self.rows(
                f"""SELECT attname::text, format_type(atttypid, atttypmod) FROM pg_attribute
                    WHERE attrelid = {_oid(table)} AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
            )
        )

    def digest(self, table: str, columns: Sequence[str]) -> object:
        return self.rows(f"SELECT sum(hashtextextended(ROW({quoted_list(columns)})::text, 0))::text FROM {table}")

    def create(self, table: str, query: str, comment: str) -> None:
        self.run(
            f"CREATE TABLE {table} AS {query}",
            # A replicated table that has no key would refuse the next run's DELETE.
            f"ALTER TABLE {table} REPLICA IDENTITY FULL",
            f"COMMENT ON TABLE {table} IS {sql_text(comment)}",
        )

    def replace(self, table: str, query: str, comment: str) -> None:
        """TRUNCATE would be quicker, but it blocks readers, and shows an empty table to those who began earlier."""
        self._refuse_to_cascade(table)
        self.make_temporary(_NEW_SHAPE, f"{query} LIMIT 0")
        wanted = self.types(_NEW_SHAPE)
        self.run(f"DELETE FROM ONLY {table}")
        self._reshape(table, wanted)
        self.run(
            f"INSERT INTO {table} ({quoted_list(wanted)}) {query}", f"COMMENT ON TABLE {table} IS {sql_text(comment)}"
        )

    def _refuse_to_cascade(self, table: str) -> None:
        others = self.rows(
            f"""SELECT conrelid::regclass::text FROM pg_constraint
                WHERE confrelid = {_oid(table)} AND confdeltype NOT IN ('{_NO_ACTION}', '{_RESTRICT}')"""
        )
        if others:
            raise NameAtlasError(
                f"replacing the rows of {table} would change {others[0][0]}, through a foreign key with ON DELETE: "
                "point that key at the query's own table"
            )

    def _reshape(self, table: str, wanted: dict[str, str]) -> None:
        present = self.types(table)
        changes = [f"DROP {quoted(name)}" for name in present if name not in wanted]
        for name, kind in wanted.items():
            if name not in present:
                changes.append(f"ADD {quoted(name)} {kind}")
            elif present[name] != kind:
                changes.append(f"ALTER {quoted(name)} TYPE {kind} USING NULL")
        if changes:
            self.run(
                f"SET LOCAL lock_timeout = '{_LONGEST_WAIT_TO_ALTER}'", f"ALTER TABLE {table} {', '.join(changes)}"
            )


def _oid(table: str) -> str:
    return f"to_regclass({sql_text(table)})"

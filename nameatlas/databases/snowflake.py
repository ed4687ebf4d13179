"""Snowflake, where every CREATE commits. One statement therefore replaces the table and its comment."""

import os
from collections.abc import Sequence

from adbc_driver_manager import AdbcDatabase

from nameatlas.databases.database import Database, quoted, quoted_list
from nameatlas.warehouse.errors import NameAtlasError


class Snowflake(Database):
    ROW_NUMBER = "row_number() OVER (ORDER BY NULL)"  # it insists on an order

    @staticmethod
    def connect(address: str) -> AdbcDatabase:
        # Or the driver asks each cloud's metadata service where it runs, and reports that.
        os.environ.setdefault("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
        try:
            import adbc_driver_snowflake
        except ImportError:
            raise NameAtlasError(
                'Snowflake needs its driver: run `pip install ".[snowflake]"` in the checkout'
            ) from None
        return adbc_driver_snowflake.connect(address)

    @staticmethod
    def folded(name: str) -> str:
        return name.upper()

    def begin(self, table: str) -> None:
        """There is no lock to take. Of two runs at once, the later one's table stays."""

    def comment(self, table: str) -> str | None:
        *path, name = self.name_parts(table)
        catalog = f"{quoted(path[0])}." if len(path) == 2 else ""
        schema = _text(path[-1]) if path else "current_schema()"
        found = self.rows(
            f"SELECT comment FROM {catalog}information_schema.tables "
            f"WHERE table_schema = {schema} AND table_name = {_text(name)}"
        )
        return (found[0][0] or "") if found else None

    def make_temporary(self, table: str, query: str) -> None:
        self.run(f"CREATE TEMPORARY TABLE {table} AS {query}")

    def types(self, table: str) -> dict[str, str]:
        return {name: kind for name, kind, *_ in self.rows(f"DESCRIBE TABLE {table}")}

    def digest(self, table: str, columns: Sequence[str]) -> object:
        return self.rows(f"SELECT hash_agg({quoted_list(columns)}) FROM {table}")

    def create(self, table: str, query: str, comment: str) -> None:
        self.run(f"CREATE TABLE {table} COMMENT = {_text(comment)} AS {query}")

    def replace(self, table: str, query: str, comment: str) -> None:
        self.run(f"CREATE OR REPLACE TABLE {table} COPY GRANTS COMMENT = {_text(comment)} AS {query}")


def _text(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"

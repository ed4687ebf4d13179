"""Opening a team's database, with its errors cleared of passwords and rows."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import adbc_driver_manager as adbc

from nameatlas.databases.address import Address
from nameatlas.databases.database import Database
from nameatlas.databases.postgresql import PostgreSQL
from nameatlas.databases.snowflake import Snowflake
from nameatlas.warehouse.errors import NameAtlasError

_DATABASES: dict[str, type[Database]] = {"postgresql": PostgreSQL, "postgres": PostgreSQL, "snowflake": Snowflake}
# The SQLSTATE classes whose messages are about the session or the statement. The others may quote a row.
_SAFE_CLASSES = {
    "08": "connection",
    "0A": "not supported",
    "25": "transaction state",
    "28": "authorisation",
    "2B": "dependent objects",
    "3D": "database name",
    "3F": "schema name",
    "40": "rollback",
    "42": "syntax or access",
    "53": "resources",
    "55": "object's state",
    "57": "intervention",
}
# PostgreSQL's own words. The driver's text adds the query, which may hold names or keys.
_MESSAGE_FIELDS = (b"PG_DIAG_MESSAGE_PRIMARY", b"PG_DIAG_MESSAGE_DETAIL", b"PG_DIAG_MESSAGE_HINT")


@contextmanager
def transaction(connection: str) -> Iterator[Database]:
    """Commits if the block succeeds. No error keeps its cause, which Dagster would log."""
    address = Address.parse(connection)
    if not (kind := _DATABASES.get(address.scheme)):
        raise NameAtlasError(f"`connection` must start with postgresql:// or snowflake://, not {address.scheme}://")
    with ExitStack() as opened:
        try:
            database = opened.enter_context(kind.connect(address.rest))
            session = opened.enter_context(adbc.AdbcConnection(database))
        except adbc.Error as error:
            raise NameAtlasError(f"can't connect: {_message(error, address)}") from None
        try:
            session.set_autocommit(False)
            yield kind(session)
            session.commit()
        except adbc.Error as error:
            raise NameAtlasError(_explained(error, address)) from None


def _explained(error: adbc.Error, address: Address) -> str:
    if error.sqlstate and error.sqlstate[:2] not in _SAFE_CLASSES:
        return (
            f"the database refused a value, with SQLSTATE {error.sqlstate}. Its message may quote a row, so it is "
            "left out: run the query yourself, or look in the database's log"
        )
    return f"the database said: {_message(error, address)}"


def _message(error: adbc.Error, address: Address) -> str:
    details: dict[Any, bytes] = dict(error.details)
    text = ". ".join(details[name].decode(errors="replace") for name in _MESSAGE_FIELDS if name in details)
    return " ".join(address.without_secrets(text or str(error)).split())

"""Keeping Dagster's SQLite files open during a run. It would open one, and compile its SQL anew, for each event."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import dagster as dg
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from sqlalchemy import Connection, Engine, create_engine


@contextmanager
def kept_connections(instance: dg.DagsterInstance) -> Iterator[None]:
    storage: Any = instance.event_log_storage
    if not isinstance(storage, SqliteEventLogStorage) or "_connect" in vars(storage):  # kept already
        yield
        return
    connect_anew = storage._connect

    @cache
    def engine(shard: str) -> Engine:
        with connect_anew(shard):  # which makes its tables
            kept = create_engine(
                storage.conn_string_for_shard(shard), connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS}
            )
        closing.callback(kept.dispose)
        return kept

    @contextmanager
    def connect(shard: str) -> Iterator[Connection]:
        kept = engine(shard)
        with storage._db_lock, kept.begin() as connection:
            yield connection

    with ExitStack() as closing:
        vars(storage)["_connect"] = connect
        closing.callback(vars(storage).pop, "_connect")
        yield

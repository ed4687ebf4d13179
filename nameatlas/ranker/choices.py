"""People's choices in the ranker. No build can make them again, so they live in SQLite, apart from the releases.

Names are stored as text, never as row numbers or vectors, so they outlast any rebuild and any embedding model.
A change to the tables needs a new `FORMAT_VERSION`, and a step that upgrades every older file.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from nameatlas.models.ranker.clicks import Choice
from nameatlas.warehouse.errors import NameAtlasError

FORMAT_VERSION = 1
LOCK_TIMEOUT_SECONDS = 30
_TABLES = (
    "CREATE TABLE profiles (profile TEXT PRIMARY KEY, filters TEXT NOT NULL DEFAULT '{}')",
    """CREATE TABLE choices (
        position INTEGER PRIMARY KEY,
        profile TEXT NOT NULL REFERENCES profiles,
        round_id TEXT NOT NULL,
        picked TEXT NOT NULL,
        shown TEXT NOT NULL,
        chosen_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        UNIQUE (profile, round_id))""",
)


class ChoiceStore:
    def __init__(self, home: Path) -> None:
        self.path = home / "choices.sqlite"

    def profiles(self) -> list[str]:
        return [profile for (profile,) in self._read("SELECT profile FROM profiles ORDER BY profile")]

    def choices(self, profile: str) -> tuple[Choice, ...]:
        rows = self._read("SELECT round_id, picked, shown FROM choices WHERE profile = ? ORDER BY position", profile)
        return tuple(Choice(round_id, picked, tuple(json.loads(shown))) for round_id, picked, shown in rows)

    def filters(self, profile: str) -> dict[str, Any]:
        rows = self._read("SELECT filters FROM profiles WHERE profile = ?", profile)
        return json.loads(rows[0][0]) if rows else {}

    def add(self, profile: str, choice: Choice) -> None:
        """A round counts once, however often its click is sent."""
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO profiles (profile) VALUES (?)", [profile])
            database.execute(
                "INSERT OR IGNORE INTO choices (profile, round_id, picked, shown) VALUES (?, ?, ?, ?)",
                [profile, choice.round_id, choice.picked, json.dumps(choice.shown)],
            )

    def remove(self, profile: str, round_id: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM choices WHERE profile = ? AND round_id = ?", [profile, round_id])

    def set_filters(self, profile: str, filters: dict[str, Any]) -> None:
        with self._transaction() as database:
            database.execute("REPLACE INTO profiles (profile, filters) VALUES (?, ?)", [profile, json.dumps(filters)])

    def _read(self, query: str, *parameters: str) -> list[Any]:
        if not self.path.exists():
            return []
        with self._transaction() as database:
            return database.execute(query, parameters).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, LOCK_TIMEOUT_SECONDS)) as database, database:
                database.execute("BEGIN IMMEDIATE")
                self._prepare(database)
                yield database
        except sqlite3.Error as error:
            raise NameAtlasError(f"can't use the choices in {self.path}, which is left as it was: {error}") from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise NameAtlasError(f"{self.path} was written by a newer nameatlas (format {version}): upgrade to open it")
        if version == 0:
            for statement in (*_TABLES, f"PRAGMA user_version = {FORMAT_VERSION}"):
                database.execute(statement)

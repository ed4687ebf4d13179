"""`choices.sqlite`: its formats, and a transaction on it. No build can make that file again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from nameatlas.warehouse.errors import NameAtlasError

LOCK_TIMEOUT_SECONDS = 30
# Each format is made from the one before. A released one is never edited.
_UPGRADES = (
    (
        "CREATE TABLE profiles (profile TEXT PRIMARY KEY, filters TEXT NOT NULL DEFAULT '{}')",
        """CREATE TABLE choices (
            position INTEGER PRIMARY KEY,
            profile TEXT NOT NULL REFERENCES profiles,
            round_id TEXT NOT NULL,
            picked TEXT NOT NULL,
            shown TEXT NOT NULL,
            chosen_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
            UNIQUE (profile, round_id))""",
    ),
    (
        "ALTER TABLE profiles ADD COLUMN id TEXT",  # outlasts a renaming, and is never used again
        "UPDATE profiles SET id = lower(hex(randomblob(16)))",
        "ALTER TABLE choices ADD COLUMN undo_order INTEGER",  # NULL while the choice stands
    ),
)
FORMAT_VERSION = len(_UPGRADES)


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """On a file in the newest format. An upgrade is part of the transaction, so it happens whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, LOCK_TIMEOUT_SECONDS)) as database, database:
            database.executescript("PRAGMA foreign_keys = ON; BEGIN IMMEDIATE; PRAGMA defer_foreign_keys = ON")
            _upgrade(database, path)
            yield database
    except sqlite3.Error as error:
        raise NameAtlasError(f"can't use the choices in {path}, which is left as it was: {error}") from error


def _upgrade(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise NameAtlasError(f"{path} was written by a newer nameatlas (format {version}): upgrade to open it")
    for next_version, statements in enumerate(_UPGRADES[version:], version + 1):
        for statement in (*statements, f"PRAGMA user_version = {next_version}"):
            database.execute(statement)

"""People's profiles and their choices in the ranker.

Names are stored as text, never as row numbers or vectors, so they outlast any rebuild and any embedding model.
"""

import json
import sqlite3
import uuid
from pathlib import Path
from typing import Any

from nameatlas.models.ranker.clicks import Choice
from nameatlas.ranker.choices_file import transaction
from nameatlas.ranker.profile_names import caseless, checked_profile, profile_meant
from nameatlas.warehouse.errors import NameAtlasError

_PROFILE_IDS = "SELECT profile, id FROM profiles ORDER BY profile COLLATE NOCASE, profile"
_CHOICES = "SELECT round_id, picked, shown FROM choices WHERE profile = ?"


class ChoiceStore:
    """A `profile` is spelt exactly as it is stored, and a `name` as someone typed it."""

    def __init__(self, home: Path) -> None:
        self.path = home / "choices.sqlite"

    def profiles(self) -> list[str]:
        return list(self.profile_ids())

    def profile_ids(self) -> dict[str, str]:
        return dict(self._read(_PROFILE_IDS))

    def id_of(self, name: str) -> str | None:
        ids = self.profile_ids()
        return ids.get(profile_meant(name, ids))

    def profile_with(self, profile_id: str) -> str:
        if not (rows := self._read("SELECT profile FROM profiles WHERE id = ?", profile_id)):
            raise NameAtlasError("this profile has been deleted")
        return rows[0][0]

    def create(self, name: str) -> str:
        """The id of the profile, which may have been there already."""
        with transaction(self.path) as database:
            ids = _profile_ids(database)
            profile = profile_meant(name, ids)
            if profile not in ids:
                ids[profile] = uuid.uuid4().hex
                database.execute("INSERT INTO profiles (profile, id) VALUES (?, ?)", [profile, ids[profile]])
            return ids[profile]

    def rename(self, profile: str, name: str) -> None:
        name = checked_profile(name)
        with transaction(self.path) as database:
            for other in _profile_ids(database):
                if other != profile and caseless(other) == caseless(name):
                    raise NameAtlasError(f"there is already a profile called “{other}”")
            database.execute("UPDATE profiles SET profile = ? WHERE profile = ?", [name, profile])
            database.execute("UPDATE choices SET profile = ? WHERE profile = ?", [name, profile])

    def delete(self, profile: str) -> None:
        with transaction(self.path) as database:
            database.execute("DELETE FROM choices WHERE profile = ?", [profile])
            database.execute("DELETE FROM profiles WHERE profile = ?", [profile])

    def filters(self, profile: str) -> dict[str, Any]:
        rows = self._read("SELECT filters FROM profiles WHERE profile = ?", profile)
        return json.loads(rows[0][0]) if rows else {}

    def set_filters(self, profile: str, filters: dict[str, Any]) -> None:
        with transaction(self.path) as database:
            database.execute("UPDATE profiles SET filters = ? WHERE profile = ?", [json.dumps(filters), profile])

    def choices(self, profile: str) -> tuple[Choice, ...]:
        return _as_choices(self._read(f"{_CHOICES} AND undo_order IS NULL ORDER BY position", profile))

    def undone(self, profile: str) -> tuple[Choice, ...]:
        """Those taken back since the last new choice, in that order."""
        return _as_choices(self._read(f"{_CHOICES} AND undo_order IS NOT NULL ORDER BY undo_order", profile))

    def add(self, profile: str, choice: Choice) -> None:
        """A round counts once, however often its click is sent."""
        with transaction(self.path) as database:
            database.execute("DELETE FROM choices WHERE profile = ? AND undo_order IS NOT NULL", [profile])
            database.execute(
                """INSERT INTO choices (profile, round_id, picked, shown) VALUES (?, ?, ?, ?)
                   ON CONFLICT (profile, round_id) DO UPDATE SET picked = excluded.picked""",
                [profile, choice.round_id, choice.picked, json.dumps(choice.shown)],
            )

    def undo(self, profile: str, round_id: str) -> None:
        self._set_undo_order("(SELECT coalesce(max(undo_order), 0) + 1 FROM choices)", profile, round_id)

    def redo(self, profile: str, round_id: str) -> None:
        self._set_undo_order("NULL", profile, round_id)

    def _set_undo_order(self, order: str, *choice: str) -> None:
        with transaction(self.path) as database:
            database.execute(f"UPDATE choices SET undo_order = {order} WHERE profile = ? AND round_id = ?", choice)

    def _read(self, query: str, *parameters: str) -> list[Any]:
        if not self.path.exists():
            return []
        with transaction(self.path) as database:
            return database.execute(query, parameters).fetchall()


def _profile_ids(database: sqlite3.Connection) -> dict[str, str]:
    return dict(database.execute(_PROFILE_IDS))


def _as_choices(rows: list[Any]) -> tuple[Choice, ...]:
    return tuple(Choice(round_id, picked, tuple(json.loads(shown))) for round_id, picked, shown in rows)

"""Releases that stay open between calls, since for a few names opening and planning take longer than scoring."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import duckdb

from nameatlas.scoring import one_name
from nameatlas.scoring.errors import scoring_errors
from nameatlas.scoring.shortcut import Shortcut
from nameatlas.warehouse.connection import connect, release_cursor

# On a small table, each of DuckDB's other optimizers takes more time than it saves.
_NEEDED_OPTIMIZERS = [
    "build_side_probe_side",
    "cte_inlining",
    "empty_result_pullup",
    "expression_rewriter",
    "filter_pushdown",
    "join_filter_pushdown",
    "join_order",
    "unused_columns",
]
_REMEMBERED_ANSWERS = 100_000


class Answer(NamedTuple):
    """The columns that `predict` appends."""

    given_name: str | None
    country_code: str | None
    maleness: float | None
    perceived_gender: str | None
    basis: str
    evidence_count: int
    reason: str | None


class KeptRelease:
    def __init__(self, path: Path) -> None:
        self.version = _version(path)
        self.connection = connect(path)
        others = f"SELECT string_agg(name, ',') FROM duckdb_optimizers() WHERE name NOT IN {_NEEDED_OPTIMIZERS}"
        [(disabled,)] = self.connection.execute(others).fetchall()
        self.connection.execute(f"SET disabled_optimizers = '{disabled}'")
        self._answers: dict[tuple[str, str, str], Answer] = {}
        self._shortcut_in_use = Lock()

    def answer(self, name: str, country: str, birth_year: str) -> Answer:
        question = name, country, birth_year
        if found := self._answers.get(question):
            return found
        if len(self._answers) >= _REMEMBERED_ANSWERS:
            self._answers.clear()
        with scoring_errors():
            return self._answers.setdefault(question, self._new_answer(*question))

    def _new_answer(self, name: str, country: str, birth_year: str) -> Answer:
        with self._shortcut_in_use:
            row = self._shortcut and self._shortcut.answer(name, country, birth_year)
        return Answer(*row) if row else Answer(**one_name.lookup(self.connection, name, country, birth_year))

    @cached_property
    def _shortcut(self) -> Shortcut | None:
        with suppress(duckdb.CatalogException):
            return Shortcut(release_cursor(self.connection))
        return None


_kept: dict[Path, KeptRelease] = {}
# A forked worker would get each connection without its threads.
os.register_at_fork(before=_kept.clear)


def kept_release(path: Path) -> KeptRelease:
    """Opened again as soon as another file has taken its place."""
    kept = _kept.get(path)
    if not kept or kept.version != _version(path):
        kept = _kept[path] = KeptRelease(path)
    return kept


def _version(path: Path) -> tuple[int, ...] | None:
    try:
        file = path.stat()
    except OSError:
        return None
    return file.st_dev, file.st_ino, file.st_mtime_ns, file.st_size

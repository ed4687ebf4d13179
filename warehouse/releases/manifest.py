"""What a release was made from. Every later version must be able to read what this one writes."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import duckdb

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.steps.store import Record
from nameatlas.warehouse.steps.versions import code_version

FORMAT = 2
# They tell how a build went, in words that differ from one machine to the next, and no answer depends on them.
_ABOUT_THE_BUILD = ("sources", "dropped_rows")


def _macros_version() -> str:
    """By its path, since an import would make every step that reads a manifest depend on the macros."""
    return code_version(Path(__file__).parents[1] / "names" / "install.py")


@dataclass(frozen=True)
class ReleasedPart:
    """The predictions, features or studies as one build made them. Later releases carry it forward whole."""

    tables: list[str]  # those it publishes
    records: dict[str, Record]  # of its steps and of every step upstream of them
    metrics: dict[str, list[dict[str, Any]]]  # by step
    settings: dict[str, Any]
    built_for: int | None = None  # the first release that held it

    @property
    def content(self) -> dict[str, Any]:
        """What a reader of the release can see of it."""
        return {name: [record.digest, record.findings] for name, record in self.records.items()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "ReleasedPart":
        return replace(
            cls(**stored), records={name: Record.from_dict(each) for name, each in stored["records"].items()}
        )


@dataclass(frozen=True)
class Manifest:
    id: int
    created_at: str
    build: str  # one build may publish several times; its last release replaces the others
    previous: int | None  # the release that was current before this build
    package_version: str
    code_version: str  # of the code that writes the file, its macros and the report
    parts: dict[str, ReleasedPart]
    drift: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # relative path -> SHA-256
    format: int = FORMAT
    macros_version: str = field(default_factory=_macros_version)  # of the scoring macros alone

    @property
    def content_id(self) -> str:
        """The same in every home that holds the same answers and macros, whatever its `id` and its other parts."""
        answering = self.parts.get("predictions")
        tables = answering.tables if answering else list(self.tables)
        hashes = {
            name: self.tables[name].files.get(f"{name}.parquet") for name in tables if name not in _ABOUT_THE_BUILD
        }
        return fingerprint([hashes, self.macros_version])

    @property
    def records(self) -> dict[str, Record]:
        return merged_records(self.parts)

    @property
    def tables(self) -> dict[str, Record]:
        return {name: part.records[name] for part in self.parts.values() for name in part.tables}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Manifest":
        if stored["format"] > FORMAT:
            raise NameAtlasError(f"release {stored['id']} was made by a newer nameatlas: upgrade to work with it")
        parts = {name: ReleasedPart.from_dict(part) for name, part in stored["parts"].items()}
        # Format 1 has only the wider `code_version` to stand for its macros.
        return cls(**{"macros_version": stored["code_version"], **stored, "parts": parts})

    @classmethod
    def of_release(cls, connection: duckdb.DuckDBPyConnection) -> "Manifest":
        """The one inside an open release."""
        [(text,)] = connection.sql("SELECT manifest FROM release_manifest").fetchall()
        return cls.from_dict(json.loads(text))


def merged_records(parts: dict[str, ReleasedPart]) -> dict[str, Record]:
    """Parts may rest on different editions of one step. The earliest part speaks for it."""
    return {name: record for part in reversed(parts.values()) for name, record in part.records.items()}


def changed_sources(old: Manifest, new: Manifest) -> list[str]:
    """The ids of the sources that were added, dropped or read with other rows."""

    def digests(manifest: Manifest) -> set[tuple[str, str]]:
        return {(name, record.digest) for name, record in manifest.records.items() if not record.absent}

    return sorted({name.removeprefix("raw_") for name, _ in digests(old) ^ digests(new) if name.startswith("raw_")})

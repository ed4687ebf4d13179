"""The immutable outputs that steps hand each other.

`store/<name>/<version>-<suffix>/` holds a step's files, where the version is a hash of its inputs, code and settings.
`store/<name>/<version>.json` is their record, written last, and `current.json` is a copy of the latest record.
"""

import json
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256, fingerprint, flush_to_disk, remove, write_json
from nameatlas.warehouse.schema import Table

_OWN_ENTRY = re.compile(r"[0-9a-f]{20}[-.]|\.draft-")


@dataclass(frozen=True)
class Finding:
    """The result of one expectation."""

    expectation: str
    success: bool
    detail: str | None = None
    severity: str = "error"

    @property
    def blocks(self) -> bool:
        return not self.success and self.severity == "error"


@dataclass(frozen=True)
class Record:
    """What a step wrote, from what, and how exactly those files fared in their checks."""

    name: str
    version: str
    folder: str = ""
    files: dict[str, str] = field(default_factory=dict)  # relative path -> SHA-256
    inputs: dict[str, str] = field(default_factory=dict)  # name -> digest
    findings: dict[str, list[Finding]] = field(default_factory=dict)  # by check
    metadata: dict[str, Any] = field(default_factory=dict)
    absent: str | None = None  # why there is nothing
    excluded: bool = False  # absent because the settings say so

    @property
    def digest(self) -> str:
        """The wording of why an input is missing may vary from run to run, and mustn't cause a rebuild."""
        return fingerprint([self.files, bool(self.absent), self.excluded])

    @property
    def row_count(self) -> int:
        return self.metadata["dagster/row_count"]

    @property
    def failures(self) -> list[Finding]:
        return [finding for findings in self.findings.values() for finding in findings if finding.blocks]

    def require_passed(self) -> None:
        if self.failures:
            raise NameAtlasError(f"{self.name} failed a check: {describe(self.failures)}")

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Record":
        findings = {check: [Finding(**each) for each in found] for check, found in stored["findings"].items()}
        return replace(cls(**stored), findings=findings)


def describe(failed: Collection[Finding]) -> str:
    return "; ".join(f"expected {each.expectation}" + (f": {each.detail}" if each.detail else "") for each in failed)


def hash_files(folder: Path) -> dict[str, str]:
    return {str(path.relative_to(folder)): file_sha256(path) for path in sorted(folder.rglob("*")) if path.is_file()}


class Store:
    def __init__(self, home: Path) -> None:
        self.root = home / "store"

    def record(self, name: str, version: str = "current") -> Record | None:
        try:
            return Record.from_dict(json.loads((self.root / name / f"{version}.json").read_bytes()))
        except (FileNotFoundError, KeyError, TypeError, ValueError):
            return None

    def current_records(self) -> list[Record]:
        return [record for folder in sorted(self.root.glob("*/")) if (record := self.record(folder.name))]

    def folder(self, record: Record) -> Path:
        return self.root / record.name / record.folder

    def parquet(self, record: Record) -> Path:
        return self.folder(record) / f"{record.name}.parquet"

    def scan(self, table: Table) -> pl.LazyFrame:
        record = self.record(table.name)
        if record is None or record.absent:
            raise NameAtlasError(f"{table.name} has not been built: run `nameatlas build`")
        return pl.scan_parquet(self.parquet(record), glob=False)

    def is_intact(self, record: Record) -> bool:
        return bool(record.absent) or hash_files(self.folder(record)) == record.files

    def require_intact(self, record: Record) -> None:
        if not self.is_intact(record):
            raise NameAtlasError(
                f"the files of {record.name} are not the ones that were checked: run `nameatlas build`"
            )

    def lock(self, name: str) -> FileLock:
        """Of two runs that need a step, the second waits and reuses it. The system frees the lock of a killed one."""
        (self.root / name).mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / name / ".lock")

    @contextmanager
    def draft(self, name: str, version: str) -> Iterator[Path]:
        """A new folder for a step to fill. No other run can see it until it is committed."""
        (self.root / name).mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=f"{version}-", dir=self.root / name))
        shutil.copymode(self.root / name, folder)
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    def reusable(self, name: str, version: str) -> Record | None:
        record = self.record(name, version)
        return record if record and self.is_intact(record) else None

    def commit(self, record: Record) -> Record:
        """Where another run finished the same version first, its record stands, so that both go on from one output."""
        if not record.absent:
            if (earlier := self.reusable(record.name, record.version)) and earlier.folder != record.folder:
                shutil.rmtree(self.folder(record))
                record = earlier
            for file in record.files:
                flush_to_disk(self.folder(record) / file)
            write_json(self.root / record.name / f"{record.version}.json", asdict(record))
        self.make_current(record)
        return record

    def make_current(self, record: Record) -> None:
        if self.record(record.name) != record:
            write_json(self.root / record.name / "current.json", asdict(record))

    def prune(self, needed: Collection[tuple[str, str]], untouched_since: float) -> None:
        """Deletes the outputs that are neither current nor among the `needed` names and versions.

        Anything newer than `untouched_since` stays, because a run in progress may be writing or reading it.
        """
        for pointer in self.root.glob("*/current.json"):
            name = pointer.parent.name
            versions = ["current", *(version for each, version in needed if each == name)]
            records = [record for version in versions if (record := self.record(name, version))]
            kept = {entry for record in records for entry in (record.folder, f"{record.version}.json")}
            for path in pointer.parent.iterdir():
                with suppress(FileNotFoundError):
                    if _OWN_ENTRY.match(path.name) and path.name not in kept and path.stat().st_mtime < untouched_since:
                        remove(path)

"""The immutable outputs that steps hand each other.

`store/<name>/<version>-<suffix>/` holds a step's files, where the version is a hash of its inputs, code and settings.
`store/<name>/<version>.json` is their record, written last, and `current.json` is a copy of the latest record.
"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256, fingerprint, flush_to_disk, write_json
from nameatlas.warehouse.schema import Table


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
        return fingerprint([self.files, self.absent])

    @property
    def failures(self) -> list[Finding]:
        return [finding for findings in self.findings.values() for finding in findings if finding.blocks]

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Record":
        findings = {check: [Finding(**each) for each in found] for check, found in stored["findings"].items()}
        return cls(**stored | {"findings": findings})


def hash_files(folder: Path) -> dict[str, str]:
    return {str(path.relative_to(folder)): file_sha256(path) for path in sorted(folder.rglob("*")) if path.is_file()}


class Store:
    def __init__(self, home: Path) -> None:
        self.root = home / "store"

    def record(self, name: str, version: str = "current") -> Record | None:
        try:
            return Record.from_dict(json.loads((self.root / name / f"{version}.json").read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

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

    def commit(self, record: Record) -> None:
        for file in record.files:
            flush_to_disk(self.folder(record) / file)
        if not record.absent:
            write_json(self.root / record.name / f"{record.version}.json", asdict(record))
        self.make_current(record)

    def make_current(self, record: Record) -> None:
        if self.record(record.name) != record:
            write_json(self.root / record.name / "current.json", asdict(record))

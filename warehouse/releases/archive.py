"""The numbered, immutable releases of a home folder, and which of them is current.

`releases/<id>/` holds the database, its manifest, its report and its Parquet export. It appears by one rename.
"""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256, flush_to_disk, remove, write_json
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.steps.store import hash_files

DATABASE = "nameatlas.duckdb"
EXPORT = "predictions"
REPORT = "report.html"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class State:
    current: int | None = None
    held: bool = False  # after a rollback: builds publish nothing


class Archive:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.root = home / "releases"

    def ids(self) -> list[int]:
        return sorted(int(path.name) for path in self.root.glob("*") if path.name.isdecimal())

    def folder(self, release: int) -> Path:
        return self.root / str(release)

    def database(self, release: int) -> Path:
        return self.folder(release) / DATABASE

    def manifest(self, release: int) -> Manifest | None:
        """None where the release is gone or its manifest is damaged."""
        try:
            return Manifest.from_dict(json.loads((self.folder(release) / MANIFEST).read_bytes()))
        except (FileNotFoundError, KeyError, TypeError, ValueError):
            return None

    def require(self, release: int) -> Manifest:
        if manifest := self.manifest(release):
            return manifest
        kept = ", ".join(str(each.id) for each in self.manifests()) or "none"
        raise NameAtlasError(f"there is no release {release}. The releases kept are: {kept}")

    def manifests(self) -> list[Manifest]:
        return [manifest for release in self.ids() if (manifest := self.manifest(release))]

    def state(self) -> State:
        try:
            return State(**json.loads((self.root / "state.json").read_bytes()))
        except (FileNotFoundError, TypeError, ValueError):
            return State(max(self.ids(), default=None))

    def set_state(self, state: State) -> None:
        write_json(self.root / "state.json", asdict(state))

    def current(self) -> Manifest | None:
        release = self.state().current
        return None if release is None else self.manifest(release)

    def require_current(self) -> Manifest:
        if manifest := self.current():
            return manifest
        raise NameAtlasError(f"there is no release in {self.home}: run `nameatlas build predictions` first")

    def before(self, manifest: Manifest) -> Manifest:
        """The release that was current before it, or else the nearest older one."""
        older = {each.id: each for each in self.manifests() if each.id < manifest.id}
        if not older:
            raise NameAtlasError(f"no release older than {manifest.id} is kept")
        return older.get(manifest.previous or 0, older[max(older)])

    def is_intact(self, manifest: Manifest, prefix: str = "") -> bool:
        """Whether its files, or those whose path starts with `prefix`, are still as they were written."""
        files = {
            self.folder(manifest.id) / name: sha for name, sha in manifest.files.items() if name.startswith(prefix)
        }
        return all(path.is_file() and file_sha256(path) == sha for path, sha in files.items())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One writer at a time. The system frees the lock of a killed process, whose drafts are then swept up."""
        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / ".lock"):
            for leftover in self.root.glob(".draft-*"):
                remove(leftover)
            yield

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An unused path on the archive's file system."""
        path = self.root / f".draft-{uuid.uuid4().hex}"
        try:
            yield path
        finally:
            remove(path)

    def add(self, draft: Path, manifest: Manifest) -> Manifest:
        manifest = replace(manifest, files=hash_files(draft))
        write_json(draft / MANIFEST, asdict(manifest))
        for name in (*manifest.files, MANIFEST):
            flush_to_disk(draft / name)
            (draft / name).chmod((draft / name).stat().st_mode & ~0o222)
        draft.rename(self.folder(manifest.id))
        return manifest

    def delete(self, release: int) -> None:
        with self.draft() as doomed:
            self.folder(release).rename(doomed)

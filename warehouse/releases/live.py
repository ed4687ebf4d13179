"""Putting a release at the paths that people read: `nameatlas.duckdb` and `predictions/` in the home folder.

The live database is a copy, so that whatever a client writes into it never reaches the archive.
"""

import fcntl
import filecmp
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256, flush_to_disk, write_json
from nameatlas.warehouse.releases.archive import DATABASE, EXPORT, REPORT, Archive, State
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.tables.reports import RELEASE_MANIFEST

SET_ASIDE = "set-aside"
_NOTE_FILE = "live.json"


@dataclass(frozen=True)
class _Note:
    """What has to outlast `releases/`, which is safe to delete."""

    highest_id: int = 0
    sha256: str | None = None  # of the live file as it was put in place


class OpenForWritingError(NameAtlasError):
    """A client could still write a `.wal` for the old file beside the new one, which would make that unopenable."""


@contextmanager
def without_writers(live: Path) -> Iterator[None]:
    """Takes the shared lock that a read-only DuckDB client takes, so readers carry on and writers are kept out."""
    if not live.exists():
        yield
        return
    with live.open("rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise OpenForWritingError(
                f"another program has {live} open for writing, so it can't be replaced safely. "
                "Close it, or open it read-only, and try again"
            ) from error
        yield


def copied_manifest(home: Path) -> Manifest | None:
    """The manifest inside the live file, if that can be opened and is a release."""
    try:
        with connect(home / DATABASE) as connection:
            [(text,)] = connection.sql(f"SELECT manifest FROM {RELEASE_MANIFEST.name}").fetchall()
    except (NameAtlasError, duckdb.Error, ValueError):
        return None
    return Manifest.from_dict(json.loads(text))


def current_or_copied(archive: Archive) -> Manifest | None:
    return archive.current() or copied_manifest(archive.home)


def next_id(archive: Archive) -> int:
    """An id is never used twice, even after `releases/` was deleted."""
    release = current_or_copied(archive)
    return max(*archive.ids(), _read_note(archive).highest_id, release.id if release else 0) + 1


def note_as_live(archive: Archive, release: int) -> None:
    highest = max(*archive.ids(), _read_note(archive).highest_id)
    write_json(archive.home / _NOTE_FILE, asdict(_Note(highest, archive.require(release).files[DATABASE])))


def is_live(archive: Archive, release: int) -> bool:
    live = archive.home / DATABASE
    return live.is_file() and not _wal(live).exists() and filecmp.cmp(live, archive.database(release))


def switch(archive: Archive, release: int, held: bool, warn: Callable[[str], None]) -> None:
    """Readers see the old file or the new. After a crash, the state says which one the next build puts in place."""
    live = archive.home / DATABASE
    with archive.draft() as draft:
        _copy_writable(archive.database(release), draft)
        # Compared before the lock is taken, because closing any handle on a file frees the process's locks on it.
        untouched = _signature_if_untouched(archive, live)
        with without_writers(live):
            if _wal(live).exists() or (live.exists() and _signature(live) != untouched):
                _set_aside(archive, live, warn)
            archive.set_state(State(release, held))
            draft.replace(live)
    note_as_live(archive, release)
    link_files(archive, release)


def link_files(archive: Archive, release: int) -> None:
    for name in (EXPORT, REPORT):
        link, target = archive.home / name, archive.folder(release) / name
        if link.exists() and not link.is_symlink():
            link.rename(_new_set_aside_folder(archive) / name)
        if not target.exists():
            link.unlink(missing_ok=True)
            continue
        with archive.draft() as draft:
            draft.symlink_to(target.relative_to(archive.home))
            draft.replace(link)


def _copy_writable(source: Path, target: Path) -> None:
    """Most clients open a file read-write unless told otherwise. The time is kept, to spot a change without reading."""
    shutil.copyfile(source, target)
    os.utime(target, ns=(source.stat().st_atime_ns, source.stat().st_mtime_ns))
    flush_to_disk(target)


def _signature(path: Path) -> tuple[int, int]:
    return path.stat().st_size, path.stat().st_mtime_ns


def _signature_if_untouched(archive: Archive, live: Path) -> tuple[int, int] | None:
    if not live.exists():
        return None
    signature = _signature(live)
    is_archived = any(filecmp.cmp(live, path) for path in archive.root.glob(f"*/{DATABASE}"))
    return signature if is_archived or file_sha256(live) == _read_note(archive).sha256 else None


def _read_note(archive: Archive) -> _Note:
    try:
        return _Note(**json.loads((archive.home / _NOTE_FILE).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return _Note()


def _set_aside(archive: Archive, live: Path, warn: Callable[[str], None]) -> None:
    folder = _new_set_aside_folder(archive)
    for path in (live, _wal(live)):
        if path.exists():
            (folder / path.name).hardlink_to(path)
    _wal(live).unlink(missing_ok=True)
    has_history = _read_note(archive).sha256 or len(archive.ids()) > 1
    cause = "had been changed" if has_history else "was no copy of a release kept here"
    warn(f"{live.name} {cause}. That copy, with any tables made in it, is now in {folder}")


def _new_set_aside_folder(archive: Archive) -> Path:
    root = archive.home / SET_ASIDE
    root.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=root))
    shutil.copymode(root, folder)
    return folder


def _wal(live: Path) -> Path:
    return live.with_name(f"{live.name}.wal")

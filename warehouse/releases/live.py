"""Putting a release at the paths that people read: `nameatlas.duckdb` and `predictions/` in the home folder.

The live database is a copy, so that whatever a client writes into it never reaches the archive.
"""

import fcntl
import filecmp
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import flush_to_disk
from nameatlas.warehouse.releases.archive import DATABASE, EXPORT, REPORT, Archive, State

SET_ASIDE = "set-aside"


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


def is_live(archive: Archive, release: int) -> bool:
    live = archive.home / DATABASE
    return live.is_file() and not _wal(live).exists() and filecmp.cmp(live, archive.database(release))


def switch(archive: Archive, release: int, held: bool, warn: Callable[[str], None]) -> None:
    """Readers see the old file or the new. After a crash, the state says which one the next build puts in place."""
    live = archive.home / DATABASE
    with archive.draft() as draft:
        _copy_writable(archive.database(release), draft)
        # Compared before the lock is taken, because closing any handle on a file frees the process's locks on it.
        untouched = _signature_if_archived(archive, live)
        with without_writers(live):
            if _wal(live).exists() or (live.exists() and _signature(live) != untouched):
                _set_aside(archive, live, warn)
            archive.set_state(State(release, held))
            draft.replace(live)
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


def _signature_if_archived(archive: Archive, live: Path) -> tuple[int, int] | None:
    if not live.exists():
        return None
    signature = _signature(live)
    return signature if any(filecmp.cmp(live, path) for path in archive.root.glob(f"*/{DATABASE}")) else None


def _set_aside(archive: Archive, live: Path, warn: Callable[[str], None]) -> None:
    folder = _new_set_aside_folder(archive)
    for path in (live, _wal(live)):
        if path.exists():
            (folder / path.name).hardlink_to(path)
    _wal(live).unlink(missing_ok=True)
    warn(f"{live.name} had been changed. That copy, with any tables made in it, is now in {folder}")


def _new_set_aside_folder(archive: Archive) -> Path:
    root = archive.home / SET_ASIDE
    root.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=root))
    shutil.copymode(root, folder)
    return folder


def _wal(live: Path) -> Path:
    return live.with_name(f"{live.name}.wal")

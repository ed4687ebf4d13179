"""Going back to an earlier release, and staying there until told otherwise."""

from collections.abc import Callable
from pathlib import Path

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive, State
from nameatlas.warehouse.releases.live import switch
from nameatlas.warehouse.releases.manifest import Manifest


def roll_back(home: Path, release: int | None, warn: Callable[[str], None]) -> Manifest:
    archive = Archive(home)
    archive.require_current()
    with archive.locked():
        target = archive.before(archive.require_current()) if release is None else archive.require(release)
        if not archive.is_intact(target):
            raise NameAtlasError(f"release {target.id} is damaged: its files no longer match their hashes")
        switch(archive, target.id, True, warn)
    return target


def lift_hold(home: Path) -> bool:
    """Whether there was one."""
    archive = Archive(home)
    if not archive.state().held:
        return False
    with archive.locked():
        archive.set_state(State(archive.state().current, held=False))
    return True

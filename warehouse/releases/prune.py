"""Deleting old releases, and the step outputs that nothing needs any more."""

import time
from datetime import datetime

from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store

# Longer than any step runs, so that no other run loses a draft or an input under its hands.
GRACE_SECONDS = 6 * 3600


def prune(settings: Settings) -> None:
    """The caller holds the lock."""
    archive, untouched_since = Archive(settings.home), time.time() - GRACE_SECONDS
    manifests = archive.manifests()
    kept = {archive.state().current, *_recent(manifests, max(settings.keep_releases, 1), untouched_since)}
    for manifest in manifests:
        if manifest.id not in kept:
            archive.delete(manifest.id)
    parts = [part for manifest in manifests if manifest.id in kept for part in manifest.parts.values()]
    needed = {(record.name, record.version) for part in parts for record in part.records.values()}
    Store(settings.home).prune(needed, untouched_since)


def _recent(manifests: list[Manifest], builds: int, since: float) -> set[int]:
    """The last release of each of the newest builds, and those of its earlier ones that someone may be reading."""
    last_of_build = {manifest.build: manifest.id for manifest in manifests}
    newest = sorted(last_of_build.values())[-builds:]
    return set(newest) | {
        manifest.id
        for manifest in manifests
        if last_of_build[manifest.build] in newest
        and (manifest.build == manifests[-1].build or datetime.fromisoformat(manifest.created_at).timestamp() > since)
    }

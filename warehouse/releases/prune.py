"""Deleting old releases, and the step outputs that nothing needs any more."""

import time

from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store

# Longer than any step runs, so that no other run loses a draft or an input under its hands.
GRACE_SECONDS = 6 * 3600


def prune(settings: Settings) -> None:
    """Keeps the current release and the last release of each of the newest builds. The caller holds the lock."""
    archive = Archive(settings.home)
    manifests = archive.manifests()
    last_of_each_build = sorted({manifest.build: manifest.id for manifest in manifests}.values())
    kept = {archive.state().current, *last_of_each_build[-max(settings.keep_releases, 1) :]}
    for manifest in manifests:
        if manifest.id not in kept:
            archive.delete(manifest.id)
    parts = [part for manifest in manifests if manifest.id in kept for part in manifest.parts.values()]
    needed = {(record.name, record.version) for part in parts for record in part.records.values()}
    Store(settings.home).prune(needed, time.time() - GRACE_SECONDS)

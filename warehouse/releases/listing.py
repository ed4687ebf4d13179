"""The kept releases, one a row."""

from typing import Any

import polars as pl

from nameatlas.warehouse.releases.archive import Archive, State
from nameatlas.warehouse.releases.manifest import Manifest, changed_sources
from nameatlas.warehouse.releases.selection import parts_held


def release_rows(archive: Archive) -> pl.DataFrame:
    manifests, state = {manifest.id: manifest for manifest in archive.manifests()}, archive.state()
    return pl.DataFrame([_row(each, manifests.get(each.previous or 0), state) for each in manifests.values()])


def _row(manifest: Manifest, previous: Manifest | None, state: State) -> dict[str, Any]:
    predictions = manifest.tables.get("predictions")
    return {
        "id": manifest.id,
        "status": "" if manifest.id != state.current else "held" if state.held else "current",
        "created_at": manifest.created_at,
        "parts": " ".join(parts_held(manifest)),
        "sources": sum(name.startswith("raw_") and not record.absent for name, record in manifest.records.items()),
        "predictions": predictions.row_count if predictions else 0,
        "changed_sources": " ".join(changed_sources(previous, manifest)) if previous else "",
        "content_id": manifest.content_id,
    }

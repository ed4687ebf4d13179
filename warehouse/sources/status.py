"""The rows of the `sources` table."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue, exclusion
from nameatlas.warehouse.sources.reading import LocalFile
from nameatlas.warehouse.sources.source import Source
from nameatlas.warehouse.steps.store import Record, Store
from nameatlas.warehouse.tables.raw import SOURCES


def provenance(files: Sequence[LocalFile]) -> dict[str, Any]:
    """What a raw table's record keeps of the files behind it."""
    facts: dict[str, Any] = {"sha256": files[0].sha256 if len(files) == 1 else _hash_of_hashes(files)}
    if any(file.known.pinned for file in files):
        changed = [file.path.name for file in files if file.sha256 != file.known.sha256]
        facts["matches_pin"] = not changed
        if changed:
            facts["note"] = f"differs from its pin: {', '.join(changed)}"
    return facts


def _hash_of_hashes(files: Sequence[LocalFile]) -> str:
    return hashlib.sha256("".join(sorted(file.sha256 for file in files)).encode()).hexdigest()


def source_rows(settings: Settings, records: Mapping[str, Record | None]) -> pl.DataFrame:
    """`records` are those of the raw tables, by name."""
    rows = [_described(each) | _state(each, settings, records.get(each.table.name)) for each in catalogue(settings)]
    return pl.DataFrame(rows, schema=SOURCES.schema)


def current_source_rows(settings: Settings) -> pl.DataFrame:
    """The sources as the last build found them."""
    store = Store(settings.home)
    return source_rows(settings, {each.table.name: store.record(each.table.name) for each in catalogue(settings)})


def _described(source: Source) -> dict[str, Any]:
    return {
        "source_id": source.id,
        "country_code": source.country,
        "kind": source.kind,
        "suppression_floor": source.suppression_floor,
        "publisher": source.publisher,
        "licence": source.licence,
        "url": source.address or next((file.url for file in source.files), None),
        "row_count": 0,
    }


def _state(source: Source, settings: Settings, record: Record | None) -> dict[str, Any]:
    if record and not record.absent:
        kept = {key: record.metadata.get(key) for key in ("sha256", "matches_pin", "note")}
        kept["kind"] = record.metadata.get("kind", source.kind)
        return kept | {"status": "loaded", "row_count": record.metadata["dagster/row_count"]}
    if reason := exclusion(source, settings):
        return {"status": "excluded", "note": reason}
    return {"status": "missing", "note": record.absent if record and not record.excluded else "not read yet"}

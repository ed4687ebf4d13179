"""Making a selection the current release."""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import duckdb
import polars as pl

from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases import database, live
from nameatlas.warehouse.releases.archive import DATABASE, EXPORT, REPORT, Archive
from nameatlas.warehouse.releases.drift import DriftError, measure_drift
from nameatlas.warehouse.releases.export import export_by_country
from nameatlas.warehouse.releases.manifest import Manifest, ReleasedPart, changed_sources
from nameatlas.warehouse.releases.overrides import apply_overrides, as_released, keeps_every_override
from nameatlas.warehouse.releases.prune import prune
from nameatlas.warehouse.releases.selection import MAIN_PART, Selection
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.lookups import OVERRIDE_ANSWERS, OVERRIDES

Installer = Callable[[duckdb.DuckDBPyConnection], None]
Report = Callable[[duckdb.DuckDBPyConnection, dict[str, Path]], str]


@dataclass(frozen=True)
class Publisher:
    """Its caller holds the archive's lock."""

    settings: Settings
    build: str
    code_version: str
    declared: Mapping[str, Table]
    macros: Mapping[str, Installer]
    report: Report | None
    warn: Callable[[str], None]

    @property
    def archive(self) -> Archive:
        return Archive(self.settings.home)

    @property
    def store(self) -> Store:
        return Store(self.settings.home)

    def publish(self, selection: Selection) -> tuple[Manifest, bool]:
        """The release that is current afterwards, and whether it is new."""
        parts, current = selection.parts, self.archive.current()
        if current and self.archive.state().held:
            self.warn(f"release {current.id} is held, so nothing is published until `nameatlas rollback --lift`")
            if self.archive.is_intact(current, DATABASE):
                self._repair(current)
            return current, False
        if current and self._holds(current, parts) and self.archive.is_intact(current):
            self._repair(current)
            prune(self.settings)
            return current, False
        with live.without_writers(self.settings.release):
            pass  # fails now, rather than after writing a release that can't go live
        manifest = self._archive_new(self._manifest(parts, current), selection.summaries(), current)
        try:
            live.switch(self.archive, manifest.id, False, self.warn)
        finally:
            if self.archive.state().current != manifest.id:
                self.archive.delete(manifest.id)  # on a full disk, say: it would only take up room and a kept place
        prune(self.settings)
        return manifest, True

    def _holds(self, current: Manifest, parts: dict[str, ReleasedPart]) -> bool:
        def content(each: dict[str, ReleasedPart]) -> dict[str, object]:
            return {name: (part.tables, part.content) for name, part in each.items()}

        return current.code_version == self.code_version and content(current.parts) == content(parts)

    def _repair(self, current: Manifest) -> None:
        """The live file may have been deleted or written to, or a crash may have come between two renames."""
        live.link_files(self.archive, current.id)
        if live.is_live(self.archive, current.id):
            live.note_as_live(self.archive, current.id)
        else:
            with suppress(live.OpenForWritingError):  # its user is still at work, and misses nothing
                live.switch(self.archive, current.id, self.archive.state().held, self.warn)

    def _manifest(self, parts: dict[str, ReleasedPart], current: Manifest | None) -> Manifest:
        release = live.next_id(self.archive)
        previous, drift = current.id if current else None, {}
        if current and current.build == self.build:
            previous, drift = current.previous, current.drift
        return Manifest(
            id=release,
            created_at=datetime.now(UTC).isoformat(timespec="seconds"),
            build=self.build,
            previous=previous,
            package_version=version("nameatlas"),
            code_version=self.code_version,
            parts={name: replace(part, built_for=part.built_for or release) for name, part in parts.items()},
            drift=drift,
        )

    def _archive_new(
        self, manifest: Manifest, summaries: dict[str, pl.DataFrame], current: Manifest | None
    ) -> Manifest:
        base = current if current and self.archive.is_intact(current, DATABASE) else None
        if current and not base:
            self.warn(f"release {current.id} is damaged, so the new one is written afresh, and not checked for drift")
        with self.archive.draft() as draft:
            draft.mkdir()
            manifest = self._write_database(draft / DATABASE, manifest, summaries, base)
            self._write_export(draft, manifest, base)
            self._write_report(draft, manifest)
            return self.archive.add(draft, manifest)

    def _write_database(
        self, path: Path, manifest: Manifest, summaries: dict[str, pl.DataFrame], base: Manifest | None
    ) -> Manifest:
        unchanged = _unchanged_tables(manifest, base)
        base_file = self.archive.database(base.id) if base else None
        # A dropped table lingers in a file's free blocks, so a copy is used only where tables or overrides are added.
        only_adds = base is not None and self._only_adds(manifest, base)
        if only_adds:
            unchanged = _same_outputs(manifest, base)
        with database.writing(path, base_file if only_adds else None) as connection:
            for name, rows in summaries.items():
                database.load_rows(connection, name, rows)
            for record in manifest.tables.values():
                if not (base_file and record.name in unchanged):
                    database.load_table(connection, self.store, record)
                elif not only_adds:
                    database.copy_table(connection, base_file, record.name)
            if _has_overrides(manifest) and not {MAIN_PART, OVERRIDES.name} <= unchanged:
                apply_overrides(connection)
            if base and MAIN_PART in base.tables and MAIN_PART not in _same_outputs(manifest, base):
                manifest = self._checked_for_drift(connection, manifest, base)
            connection.execute("DETACH DATABASE IF EXISTS previous")
            database.store_manifest(connection, manifest)
            database.add_comments(connection, self.declared)
            for table, install in self.macros.items():
                if table in manifest.tables and not (only_adds and table in unchanged):
                    _install(install, connection, table)
        return manifest

    def _only_adds(self, manifest: Manifest, base: Manifest) -> bool:
        changed = base.tables.keys() - _same_outputs(manifest, base)
        if base.code_version != manifest.code_version or changed - {OVERRIDES.name, OVERRIDE_ANSWERS.name}:
            return False
        if not changed:
            return True
        return _has_overrides(manifest) and keeps_every_override(
            self.store.parquet(manifest.tables[OVERRIDES.name]), self.archive.database(base.id)
        )

    def _checked_for_drift(self, connection: duckdb.DuckDBPyConnection, manifest: Manifest, base: Manifest) -> Manifest:
        drift = measure_drift(connection, self.archive.database(base.id))
        if excesses := drift.excesses(self.settings):
            changed = ", ".join(changed_sources(base, manifest)) or "none"
            problem = f"drift from release {base.id}: {'; '.join(excesses)}. Changed sources: {changed}"
            if not self.settings.accept_drift:
                raise DriftError(f"{problem}. If that is intended, build with --accept-drift")
            self.warn(f"accepted {problem}")
        return replace(manifest, drift=asdict(drift) | {"against": base.id, "accepted": bool(excesses)})

    def _write_export(self, draft: Path, manifest: Manifest, base: Manifest | None) -> None:
        if base and MAIN_PART in _unchanged_tables(manifest, base) and self.archive.is_intact(base, EXPORT):
            shutil.copytree(self.archive.folder(base.id) / EXPORT, draft / EXPORT, copy_function=os.link)
        elif record := manifest.tables.get(MAIN_PART):
            self.store.require_intact(record)
            rows = pl.scan_parquet(self.store.parquet(record), glob=False)
            export_by_country(as_released(rows, draft / DATABASE) if _has_overrides(manifest) else rows, draft / EXPORT)

    def _write_report(self, draft: Path, manifest: Manifest) -> None:
        if self.report:
            folders = {
                name: self.store.folder(record) for name, record in manifest.records.items() if not record.absent
            }
            with connect(draft / DATABASE) as connection:
                page = self.report(connection, {name: folder for name, folder in folders.items() if folder.is_dir()})
            (draft / REPORT).write_text(page, encoding="utf-8")


def _install(install: Installer, connection: duckdb.DuckDBPyConnection, table: str) -> None:
    try:
        install(connection)
    except (duckdb.BinderException, duckdb.CatalogException) as error:
        raise NameAtlasError(
            f"the macros don't fit {table}: {str(error).splitlines()[0]} After an upgrade, run `nameatlas build`"
        ) from error


def _has_overrides(manifest: Manifest) -> bool:
    return OVERRIDES.name in manifest.tables and manifest.tables[OVERRIDES.name].row_count > 0


def _unchanged_tables(manifest: Manifest, base: Manifest | None) -> set[str]:
    """Those that can be copied from `base`. Its `predictions` holds its overrides."""
    same = _same_outputs(manifest, base)
    is_overridden = _has_overrides(manifest) or (base and _has_overrides(base))
    return same - {MAIN_PART} if is_overridden and OVERRIDES.name not in same else same


def _same_outputs(manifest: Manifest, base: Manifest | None) -> set[str]:
    before = {name: record.digest for name, record in base.tables.items()} if base else {}
    return {name for name, record in manifest.tables.items() if before.get(name) == record.digest}

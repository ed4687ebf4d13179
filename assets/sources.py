"""One raw table for each source in the catalogue, and the list of them all."""

from functools import partial
from typing import Any

import duckdb
import polars as pl

from nameatlas.assets.step import Step
from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.selection import lost_input
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue, require_included
from nameatlas.warehouse.sources.obtain import may_download, obtain
from nameatlas.warehouse.sources.readers.names_dataset import FAMILY_NAMES, GIVEN_NAMES, packaged_file, read_countries
from nameatlas.warehouse.sources.reading import LocalFile, read_source
from nameatlas.warehouse.sources.source import Source
from nameatlas.warehouse.sources.status import current_source_rows, provenance, source_rows
from nameatlas.warehouse.sources.swaps import as_statements, refuse_swapped_sexes
from nameatlas.warehouse.sources.updates import refresh_unpinned
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.steps.work import Work, markdown_table
from nameatlas.warehouse.tables.raw import FAMILY_NAME_COUNTRIES, GIVEN_NAME_COUNTRIES, SOURCES

GROUP = "sources"
_RELEASED_STATEMENTS = """
    SELECT name_key AS name, male_share, greatest(coalesce(male_count, 0) + coalesce(female_count, 0), 1) AS weight
    FROM evidence WHERE source_id = ?"""


def source_steps(settings: Settings) -> list[Step]:
    sources = catalogue(settings)
    names_dataset = next(source for source in sources if source.reader == "names_dataset")
    return [
        *map(_raw_step, sources),
        _countries_step(GIVEN_NAME_COUNTRIES, names_dataset, GIVEN_NAMES),
        _countries_step(FAMILY_NAME_COUNTRIES, names_dataset, FAMILY_NAMES),
        _sources_step([source.table for source in sources]),
    ]


def _raw_step(source: Source) -> Step:
    def watch(settings: Settings) -> Any:
        if settings.refresh:
            refresh_unpinned(settings, source.id)
        files = _obtain_unless_lost(source, settings)
        return [
            source.model_dump(exclude={"about"}),
            [(file.path.name, file.sha256) for file in files],
            provenance(files),
        ]

    def compute(work: Work) -> pl.DataFrame:
        files = obtain(source, work.settings)
        rows, learned = read_source(source, files)
        is_compared = "sex" in rows.columns and not work.settings.accept_drift
        if is_compared and (last := _released_edition(source, work.settings)) is not None:
            refuse_swapped_sexes(source.id, last, as_statements(rows.lazy()))
        work.metadata |= provenance(files) | learned
        return rows

    return Step(
        source.table, compute, GROUP, watch=watch, fetches=partial(may_download, source), private=source.is_private
    )


def _released_edition(source: Source, settings: Settings) -> pl.LazyFrame | None:
    """From the store or, if that was deleted, from the release's evidence."""
    archive, store = Archive(settings.home), Store(settings.home)
    release = archive.current()
    record = release.records.get(source.table.name) if release else None
    if not release or not record or record.absent:
        return None
    if store.is_intact(record):
        return as_statements(pl.scan_parquet(store.parquet(record), glob=False))
    try:
        with connect(archive.database(release.id)) as connection:
            return connection.sql(_RELEASED_STATEMENTS, params=[source.id]).pl().lazy()
    except (NameAtlasError, duckdb.Error):
        return None  # a damaged release is for the new one to replace


def _obtain_unless_lost(source: Source, settings: Settings) -> list[LocalFile]:
    """The release would refuse to lose a source, but only after all the models were trained without it."""
    require_included(source, settings)
    try:
        return obtain(source, settings)
    except MissingInputError as error:
        release = Archive(settings.home).current()
        if release and (problem := lost_input(release.records, source.table.name, str(error))):
            raise NameAtlasError(problem) from error
        raise


def _countries_step(table: Table, names_dataset: Source, file: str) -> Step:
    def watch(settings: Settings) -> str:
        require_included(names_dataset, settings)
        return file_sha256(packaged_file(file))

    return Step(table, lambda work: read_countries(packaged_file(file)), GROUP, watch=watch)


def _sources_step(raw_tables: list[Table]) -> Step:
    def watch(settings: Settings) -> Any:
        """An input's digest covers its rows, but not the hashes and licences that are listed here."""
        return current_source_rows(settings).rows()

    def compute(work: Work) -> pl.DataFrame:
        rows = source_rows(work.settings, work.inputs)
        work.metadata["every source_md"] = markdown_table(rows.select("source_id", "status", "row_count", "note"))
        return rows

    return Step(SOURCES, compute, GROUP, optional=raw_tables, watch=watch)

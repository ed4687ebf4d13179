"""Which names changed label between two releases, and which source did it."""

from dataclasses import dataclass

import duckdb
import polars as pl

from nameatlas.warehouse.connection import open_duckdb
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.manifest import Manifest, changed_sources
from nameatlas.warehouse.sql import read_sql, sql_text
from nameatlas.warehouse.tables.predictions import FEMALE_UP_TO, MALE_FROM


@dataclass(frozen=True)
class Difference:
    sources: list[str]  # added, dropped or changed
    names_added: int
    names_removed: int
    relabelled: pl.DataFrame


def compare(archive: Archive, old: Manifest, new: Manifest) -> Difference:
    with open_duckdb() as connection:
        for alias, manifest in (("old", old), ("new", new)):
            _attach(connection, archive, manifest, alias)
        sources = changed_sources(old, new)
        otherwise = _unseen_causes(connection, sources)
        values = {"male_from": MALE_FROM, "female_up_to": FEMALE_UP_TO, "otherwise": otherwise}
        query = read_sql(__file__, "relabelled.sql", values)
        added, removed = _names_only_in(connection, "new", "old"), _names_only_in(connection, "old", "new")
        relabelled = connection.sql(query).pl()
    return Difference(sources + ["overrides"] * ("overrides" in relabelled["changed_by"]), added, removed, relabelled)


def _unseen_causes(connection: duckdb.DuckDBPyConnection, changed: list[str]) -> str:
    """What can move an answer without changing its evidence: the private lists that changed, and the models."""
    in_evidence = connection.sql("SELECT source_id FROM old.evidence UNION SELECT source_id FROM new.evidence")
    shown = {source for (source,) in in_evidence.fetchall()}
    private = [source for source in changed if source not in shown]
    return " ".join(private if private and private == changed else [*private, "models"])


def _attach(connection: duckdb.DuckDBPyConnection, archive: Archive, manifest: Manifest, alias: str) -> None:
    if "predictions" not in manifest.tables:
        raise NameAtlasError(f"release {manifest.id} has no predictions to compare")
    try:
        connection.execute(f"ATTACH {sql_text(archive.database(manifest.id))} AS {alias} (READ_ONLY)")
    except duckdb.Error as error:
        raise NameAtlasError(f"release {manifest.id} can't be opened: {error}") from error


def _names_only_in(connection: duckdb.DuckDBPyConnection, one: str, other: str) -> int:
    names = "SELECT name_key FROM {}.predictions WHERE country_code IS NULL"
    [(count,)] = connection.sql(f"SELECT count(*) FROM ({names.format(one)} EXCEPT {names.format(other)})").fetchall()
    return count

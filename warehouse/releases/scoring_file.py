"""A small file that only scores: a release's own macros and look-up tables, without the evidence behind them."""

from pathlib import Path

import duckdb

from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import replacing
from nameatlas.warehouse.releases.database import STORAGE_VERSION
from nameatlas.warehouse.sql import read_sql, sql_text

_PUBLIC_TABLES = ("countries", "overrides", "release_manifest", "sources")
# `scoring_file.sql` fills these, or leaves them empty.
_REPACKED = ("_na_world_answers", "_na_country_answers", "_na_year_answers", "_na_grid", "_na_words", "_na_aliases")


def write_scoring_file(release: duckdb.DuckDBPyConnection, path: Path) -> None:
    """The macros are copied, not made anew, so the answers and the `content_id` are those of the release."""
    _refuse_to_lose(path)
    tables = _tables(release)
    if "predictions" not in tables:
        raise NameAtlasError("only a release that has `predictions` can be exported. To pass an export on, copy it")
    release.execute("FROM _na_evidence LIMIT 0")  # an older release lacks it
    with replacing(path) as draft:
        release.execute(f"ATTACH {sql_text(draft)} AS exported (STORAGE_VERSION '{STORAGE_VERSION}')")
        try:
            release.execute("BEGIN; COPY FROM DATABASE nameatlas TO exported (SCHEMA)")
            for table in tables:
                if not _is_exported(table):
                    release.execute(f'DROP TABLE exported."{table}"')
                elif table not in _REPACKED:
                    release.execute(f'INSERT INTO exported."{table}" FROM nameatlas."{table}"')
            release.execute(read_sql(__file__, "scoring_file.sql"))
            # Detaching would checkpoint too, but would hide a full disk.
            release.execute("COMMIT; CHECKPOINT exported; DETACH exported")
        finally:
            Path(f"{draft}.wal").unlink(missing_ok=True)


def _is_exported(table: str) -> bool:
    return table.startswith("_na_") or table in _PUBLIC_TABLES


def _tables(connection: duckdb.DuckDBPyConnection) -> list[str]:
    query = "SELECT table_name FROM duckdb_tables() WHERE database_name = 'nameatlas'"
    return [table for (table,) in connection.execute(query).fetchall()]


def _refuse_to_lose(path: Path) -> None:
    if Path(f"{path}.wal").exists() or (path.exists() and not _is_only_an_export(path)):
        raise NameAtlasError(f"{path} holds something other than an earlier export: choose another name")


def _is_only_an_export(path: Path) -> bool:
    try:
        with connect(path) as connection:
            tables = _tables(connection)
    except NameAtlasError:
        return False
    return "release_manifest" in tables and all(map(_is_exported, tables))

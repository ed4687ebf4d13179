"""The ranker's names, read from a release once and kept until another release takes its place."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

import polars as pl

from nameatlas.models.ranker.space import AXES_SAMPLE, NameSpace
from nameatlas.scoring.connection import quiet_connection
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.tables.features import NAME_FEATURES

BATCH_ROWS = 8192
_ONE_READER = Lock()


def released_tables(release: Path) -> list[str]:
    if not release.is_file():
        return []
    with quiet_connection(release) as connection:
        return [name for (name,) in connection.execute("SHOW TABLES").fetchall()]


def released_space(release: Path) -> NameSpace:
    stamp = (status.st_ino, status.st_mtime_ns) if release.is_file() and (status := release.stat()) else None
    with _ONE_READER:
        return _read(release, stamp)


@lru_cache(maxsize=1)
def _read(release: Path, stamp: object) -> NameSpace:
    if NAME_FEATURES.name not in released_tables(release):
        raise NameAtlasError(f"there are no name features in {release}: run `nameatlas build features` first")
    with quiet_connection(release) as connection:
        connection.execute("SET memory_limit = '500MB'")  # or DuckDB keeps every block that it has read
        table = connection.sql("SELECT name, popularity_rank, features FROM name_features")
        sample = table.filter(f"popularity_rank <= {AXES_SAMPLE}").pl()
        return NameSpace.build(sample, map(pl.DataFrame, table.to_arrow_reader(BATCH_ROWS) or ()))

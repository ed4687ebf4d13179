"""Which file to score with: the home's current release, or one that the user names by its path or its URL."""

import os
from pathlib import Path

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings

RELEASE_VARIABLE = "NAMEATLAS_RELEASE"


def release_file(release: str | Path | None = None) -> Path:
    asked = release or os.environ.get(RELEASE_VARIABLE)
    if not asked:
        return Settings.load().release
    if isinstance(asked, str) and "://" in asked:
        from nameatlas.scoring.fetching import fetched

        return fetched(asked, Settings.load().home / "fetched")
    path = Path(asked).expanduser()
    if not (path.is_file() and _is_duckdb(path)):
        raise NameAtlasError(f"there is no release at {path}: give a file that `nameatlas export` or a build wrote")
    return path.absolute()


def _is_duckdb(path: Path) -> bool:
    """DuckDB would try to attach a CSV or Parquet file too."""
    with path.open("rb") as file:
        return file.read(12).endswith(b"DUCK")

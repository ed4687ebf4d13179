"""The data files of the `names-dataset` package, read one at a time rather than through its API, which loads both."""

import gc
import gzip
import pickle
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from nameatlas.warehouse.errors import MissingInputError
from nameatlas.warehouse.sources.source import Source

GIVEN_NAMES = "first_names.pkl.gz"
FAMILY_NAMES = "last_names.pkl.gz"
_BATCH = 100_000

Entries = Iterable[tuple[str, dict[str, Any]]]


def packaged_file(name: str) -> Path:
    """Always the installed package's own file, never a mirror's: loading a pickle can run code."""
    package = find_spec("names_dataset")
    if package is None or package.origin is None:
        raise MissingInputError("the names-dataset package is not installed")
    return Path(package.origin).parent / "v3" / name


def read_shares(path: Path, source: Source) -> pl.DataFrame:
    def rows(entries: Entries) -> list[tuple[Any, ...]]:
        return [(name, sex, share) for name, entry in entries for sex, share in entry["gender"].items()]

    return _read(path, rows, {"name": pl.String, "sex": pl.String, "share": pl.Float64})


def read_countries(path: Path) -> pl.DataFrame:
    def rows(entries: Entries) -> list[tuple[Any, ...]]:
        return [
            (name, country, share, entry["rank"].get(country))
            for name, entry in entries
            for country, share in entry["country"].items()
        ]

    schema = {"name": pl.String, "country_code": pl.String, "country_share": pl.Float64, "rank": pl.Int32}
    return _read(path, rows, schema)


def _read(path: Path, rows: Callable[[Entries], list[tuple[Any, ...]]], schema: dict[str, Any]) -> pl.DataFrame:
    # The collector would scan millions of new dictionaries again and again, though none is garbage.
    gc.disable()
    try:
        entries = iter(pickle.loads(gzip.decompress(path.read_bytes())).items())
        batches = iter(lambda: list(islice(entries, _BATCH)), [])
        return pl.concat([pl.DataFrame(rows(batch), schema=schema, orient="row") for batch in batches])
    finally:
        gc.enable()

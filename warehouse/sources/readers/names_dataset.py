"""The data files of the `names-dataset` package, read one at a time rather than through its API, which loads both."""

import gc
import gzip
import pickle
from collections.abc import Callable
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

import loky
import numpy as np
import polars as pl

from nameatlas.warehouse.errors import MissingInputError
from nameatlas.warehouse.sources.source import Source

GIVEN_NAMES = "first_names.pkl.gz"
FAMILY_NAMES = "last_names.pkl.gz"
_IDLE_SECONDS = 10  # so that the process doesn't outlive a build that was killed

Entries = dict[str, dict[str, Any]]


def packaged_file(name: str) -> Path:
    """Always the installed package's own file, never a mirror's: loading a pickle can run code."""
    package = find_spec("names_dataset")
    if package is None or package.origin is None:
        raise MissingInputError("the names-dataset package is not installed")
    return Path(package.origin).parent / "v3" / name


def read_shares(path: Path, source: Source) -> pl.DataFrame:
    return _in_another_process(_shares, path)


def read_countries(path: Path) -> pl.DataFrame:
    return _in_another_process(_countries, path)


def _in_another_process(columns: Callable[[Entries], pl.DataFrame], path: Path) -> pl.DataFrame:
    """Unpickling holds Python's global lock for seconds, which would stop every other step."""
    with loky.ProcessPoolExecutor(1, timeout=_IDLE_SECONDS) as pool:
        return pool.submit(_read, columns, path).result()


def _read(columns: Callable[[Entries], pl.DataFrame], path: Path) -> pl.DataFrame:
    gc.disable()  # the collector would scan millions of new dictionaries again and again, though none is garbage
    return columns(pickle.loads(gzip.decompress(path.read_bytes())))


def _shares(entries: Entries) -> pl.DataFrame:
    return _unnested(entries, "gender", "sex", "share")


def _countries(entries: Entries) -> pl.DataFrame:
    ranks = chain.from_iterable(map(entry["rank"].get, entry["country"]) for entry in entries.values())
    rows = _unnested(entries, "country", "country_code", "country_share")
    return rows.with_columns(rank=pl.Series(list(ranks), dtype=pl.Int32))


def _unnested(entries: Entries, field: str, key_column: str, share_column: str) -> pl.DataFrame:
    """A row for each item of each name's `field`."""
    shares = [entry[field] for entry in entries.values()]
    owners = np.repeat(np.arange(len(shares)), list(map(len, shares)))
    return pl.DataFrame(
        [
            pl.Series("name", list(entries), pl.String).gather(owners),
            pl.Series(key_column, list(chain.from_iterable(shares)), pl.String),
            pl.Series(share_column, list(chain.from_iterable(map(dict.values, shares))), pl.Float64, strict=False),
        ]
    )

"""Tables of vectors. A full one is 1.5 GB, so they are joined and written a slice at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

SLICE_ROWS = 16_384


def slices(table: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    for start in range(0, max(1, table.select(pl.len()).collect().item()), SLICE_ROWS):
        yield table.slice(start, SLICE_ROWS).collect()


def write_slices(frames: Iterable[pl.DataFrame], path: Path) -> None:
    tables = (frame.to_arrow() for frame in frames)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema, compression="lz4", use_dictionary=False) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def merged_embeddings(names: pl.LazyFrame, shards: Sequence[pl.LazyFrame]) -> Iterator[pl.DataFrame]:
    """In the order of `names`. Each shard keeps that order, so a slice of names is one run of rows in each."""
    shard_names = [shard.select("name").collect().to_series() for shard in shards]
    for wanted in slices(names.select("name")):
        runs = [held.is_in(wanted["name"].implode()).arg_true() for held in shard_names]
        found = [shard.slice(run[0] if len(run) else 0, len(run)) for shard, run in zip(shards, runs, strict=True)]
        yield wanted.join(pl.concat(found).collect(), on="name", how="left", maintain_order="left")


def feature_rows(prevalence: pl.LazyFrame, embeddings: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    features = pl.concat_arr("male_share", "female_share", "country_shares", "embedding")
    for shares, vectors in zip(slices(prevalence), slices(embeddings), strict=True):
        joined = shares.join(vectors, on="name", how="left", maintain_order="left")
        yield joined.select("name", "name_key", "popularity_rank", features=features)

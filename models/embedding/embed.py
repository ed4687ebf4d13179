"""Embedding names through the cache, so that no finished work is lost or done again."""

import zlib
from collections.abc import Callable, Sequence

import polars as pl

from nameatlas.models.embedding.cache import EmbeddingCache
from nameatlas.models.embedding.engine import Engine, RejectedBatchError, prompt
from nameatlas.warehouse.errors import NameAtlasError

PART_SIZE = 2048  # the most that a kill can cost
MOST_REJECTED = 10  # beyond this the fault is the engine's, and trying every name would take hours


def shard_of(name: str, shards: int) -> int:
    return zlib.crc32(name.encode()) % shards


def embed_names(
    names: Sequence[str], cache: EmbeddingCache, open_engine: Callable[[], Engine], log: Callable[[str], None]
) -> tuple[pl.DataFrame, int]:
    """The names with their embeddings, and how many of those were new. The engine is opened only if any are."""
    texts = [prompt(name) for name in names]
    if missing := cache.missing(texts):
        _fill(cache, open_engine(), missing, log)
    return pl.DataFrame([pl.Series("name", names, pl.String), cache.read(texts)]), len(missing)


def _fill(cache: EmbeddingCache, engine: Engine, texts: Sequence[str], log: Callable[[str], None]) -> None:
    rejected: dict[str, str] = {}
    for start in range(0, len(texts), PART_SIZE):
        log(f"embedding new names: {start:,} of {len(texts):,} done")
        _add(cache, engine, texts[start : start + PART_SIZE], rejected)
    if rejected:
        raise _rejection(rejected)


def _add(cache: EmbeddingCache, engine: Engine, texts: Sequence[str], rejected: dict[str, str]) -> None:
    """Halves a rejected batch until the texts at fault stand alone."""
    try:
        vectors = engine.embed(texts)
    except RejectedBatchError as error:
        if len(texts) > 1:
            _add(cache, engine, texts[: len(texts) // 2], rejected)
            _add(cache, engine, texts[len(texts) // 2 :], rejected)
            return
        rejected[texts[0]] = str(error)
        if len(rejected) >= MOST_REJECTED:
            raise _rejection(rejected) from error
        return
    if vectors.shape[1] != cache.width:
        raise NameAtlasError(f"the embedding model gave vectors of width {vectors.shape[1]}, not {cache.width}")
    cache.add(texts, vectors)


def _rejection(rejected: dict[str, str]) -> NameAtlasError:
    return NameAtlasError(
        f"the embedding model failed on {', '.join(map(repr, rejected))}: {next(iter(rejected.values()))}. "
        "Finished names are kept, and the next build tries only the rest"
    )

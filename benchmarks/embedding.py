"""Embedding the release's names with each engine, beside Earnest's way: one Ollama call a name, from a thread pool.

NAMEATLAS_EMBEDDING_MODEL names the ONNX model, and BENCHMARK_OLLAMA_MODEL the same model on the server at
NAMEATLAS_OLLAMA_URL. Both default to nomic-embed-text. Loading a model is left out of every time.
"""

import os
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import ollama
import polars as pl
from sklearn.neighbors import NearestNeighbors

import nameatlas
from nameatlas.assets.embedding_choice import DEFAULT_MODELS, open_engine
from nameatlas.models.embedding.cache import EmbeddingCache
from nameatlas.models.embedding.embed import embed_names
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.work import markdown_table

NAMES = 2000
THREADS = 8


def timed(embed: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    start = time.perf_counter()
    vectors = embed()
    return time.perf_counter() - start, vectors


def ours(settings: Settings, names: list[str]) -> tuple[float, np.ndarray]:
    engine = open_engine(settings)
    with tempfile.TemporaryDirectory() as folder:
        cache = EmbeddingCache(Path(folder), engine.embed(["warm"]).shape[1])
        return timed(lambda: embed_names(names, cache, lambda: engine, lambda _: None)[0]["embedding"].to_numpy())


def earnests_way(settings: Settings, names: list[str]) -> np.ndarray:
    ask = partial(ollama.Client(settings.ollama_url).embeddings, settings.embedding_model)
    with ThreadPoolExecutor(THREADS) as pool:
        return np.array(list(pool.map(lambda name: ask(f"Name: {name}").embedding, names)))


def neighbours_kept(vectors: np.ndarray, reference: np.ndarray) -> float:
    found = [
        NearestNeighbors(n_neighbors=10, metric="cosine").fit(each).kneighbors()[1] for each in (vectors, reference)
    ]
    return float(np.mean([np.isin(one, other).mean() for one, other in zip(*found, strict=True)]))


def measure() -> list[dict[str, Any]]:
    every_name = nameatlas.connect().sql("SELECT name FROM name_features ORDER BY name").pl().to_series()
    names = every_name.sample(NAMES, seed=0).to_list()
    on_server = os.environ.get("BENCHMARK_OLLAMA_MODEL", DEFAULT_MODELS["ollama"])
    served = Settings.load(embedding_engine="ollama", embedding_model=on_server)
    results = {"ONNX Runtime": ours(Settings.load(embedding_engine="onnx"), names), "Ollama": ours(served, names)}
    baseline_seconds, reference = timed(lambda: earnests_way(served, names))
    return [
        {
            "feature": "embedding",
            "interface": engine,
            "size": len(names),
            "seconds": seconds,
            "baseline": "one Ollama call a name",
            "baseline_seconds": baseline_seconds,
            "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
            "neighbours_kept": neighbours_kept(vectors, reference),
        }
        for engine, (seconds, vectors) in results.items()
    ]


if __name__ == "__main__":
    print(markdown_table(pl.DataFrame(measure())))

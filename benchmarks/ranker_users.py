"""Simulated users. Each has a hidden liking for every name, and clicks carelessly one time in ten."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from nameatlas.warehouse.tables.features import COUNTRY_SHARES, EMBEDDING

CARELESS = 0.1
CHECKPOINTS = (10, 20)
LIST_LENGTH = 50


def _unit(vectors: np.ndarray) -> np.ndarray:
    centred = vectors - vectors.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)


def near_three_names(names: Sequence[str], features: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Mean cosine, in the centred embedding, to three names drawn at random."""
    vectors = _unit(features[:, EMBEDDING])
    return vectors @ vectors[rng.choice(len(names), 3, replace=False)].mean(axis=0)


def country_and_ending(names: Sequence[str], features: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A country's share of the name's bearers, plus 1 for one of the five commonest last two letters there."""
    shares = features[:, COUNTRY_SHARES]
    country = shares[:, rng.choice(np.argsort(-shares.sum(axis=0))[:30])]
    endings = Counter(name[-2:] for name, share in zip(names, country, strict=True) if share > 0.3).most_common(5)
    ending = endings[rng.integers(len(endings))][0]
    return country + np.array([name.endswith(ending) for name in names])


def two_clusters(names: Sequence[str], features: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Cosine, over all the centred features, to the nearer of two unrelated names."""
    vectors = _unit(features)
    first = vectors @ vectors[rng.integers(len(names))]
    return np.maximum(first, vectors @ vectors[rng.choice(np.flatnonzero(first < np.median(first)))])


TASTES = (near_three_names, country_and_ending, two_clusters)


def ndcg(liking: np.ndarray, top: np.ndarray) -> float:
    """A name's gain is how far its liking lies above the average name's."""
    gain = (liking - liking.mean()).clip(0)
    discount = 1 / np.log2(np.arange(LIST_LENGTH) + 2)
    return float(gain[top] @ discount / (np.sort(gain)[::-1][:LIST_LENGTH] @ discount))


def play(ranker: Any, liking: np.ndarray, seed: int) -> list[float]:
    """NDCG@50 at each checkpoint. With one seed, every ranker gets its careless clicks in the same rounds."""
    rng, results = np.random.default_rng([seed, 1]), []
    for number in range(1, max(CHECKPOINTS) + 1):
        shown = ranker.round()
        careless, jitter = rng.random() < CARELESS, rng.random(len(shown))
        ranker.choose(shown[np.argmax(jitter if careless else liking[shown] + 1e-6 * jitter)], shown)
        if number in CHECKPOINTS:
            results.append(ndcg(liking, ranker.top(LIST_LENGTH)))
    return results

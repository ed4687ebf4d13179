"""A short form of the embedding, for the map of names and the ranker."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Axes:
    """The principal axes of a sample of embeddings.

    Embeddings of one prompt crowd into a narrow cone, whose width differs by model. Centred and rescaled,
    distances mean the same under any model, and weigh about as much as the shares of the sexes and countries.
    """

    centre: np.ndarray
    directions: np.ndarray

    @classmethod
    def fit(cls, embeddings: np.ndarray, count: int) -> "Axes":
        centre = embeddings.mean(axis=0)
        centred = embeddings - centre
        _, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))
        return cls(centre, directions[:, ::-1][:, :count].astype(np.float32))

    def project(self, embeddings: np.ndarray) -> np.ndarray:
        """Rows of unit length."""
        short = (embeddings - self.centre) @ self.directions
        return short / np.linalg.norm(short, axis=1, keepdims=True).clip(1e-12)

"""What an embedding engine offers."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from anyascii import anyascii

from nameatlas.warehouse.errors import NameAtlasError


class RejectedBatchError(NameAtlasError):
    """The engine is running but failed on these texts. The fault may lie with just one of them."""


class Engine(Protocol):
    """Creating one raises `MissingInputError` if its model can't be had."""

    identity: str  # changes whenever the vectors might

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 row of unit length for each text."""


def prompt(name: str) -> str:
    """Earnest's `Name: <name>` as an uncased model reads it. Ollama turns capitals and accents into [UNK]."""
    return f"name: {anyascii(name).lower()}"

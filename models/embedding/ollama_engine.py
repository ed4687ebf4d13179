"""Embedding through an Ollama server."""

from collections.abc import Sequence

import httpx
import numpy as np
import ollama

from nameatlas.models.embedding.engine import RejectedBatchError
from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.files import fingerprint

BATCH_SIZE = 256
TIMEOUT = httpx.Timeout(300, connect=5)  # the client's default is to wait for ever


class OllamaEngine:
    def __init__(self, model: str, url: str) -> None:
        self._model, self._url = model, url
        try:
            version = httpx.get(f"{url.rstrip('/')}/api/version").raise_for_status().json()["version"]
            self._client = ollama.Client(url, timeout=TIMEOUT)
            digests = {str(each.model).lower(): each.digest for each in self._client.list().models}
        except (httpx.HTTPError, httpx.InvalidURL, ollama.ResponseError, OSError, ValueError, KeyError) as error:
            raise MissingInputError(
                f"no Ollama server answers at {url} ({error}). Start `ollama serve`, or set NAMEATLAS_OLLAMA_URL"
            ) from error
        digest = digests.get(model.lower()) or digests.get(f"{model.lower()}:latest")
        if digest is None:
            raise MissingInputError(f"the Ollama server at {url} has no model {model}: run `ollama pull {model}`")
        # The same weights give other vectors under another version of the server.
        self.identity = "ollama-" + fingerprint([digest, version])

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return np.concatenate([self._ask(texts[at : at + BATCH_SIZE]) for at in range(0, len(texts), BATCH_SIZE)])

    def _ask(self, texts: Sequence[str]) -> np.ndarray:
        try:
            vectors = self._client.embed(self._model, list(texts), truncate=False).embeddings
        except ollama.ResponseError as error:
            raise RejectedBatchError(error.error) from error
        except (httpx.HTTPError, ConnectionError) as error:
            raise NameAtlasError(
                f"the Ollama server at {self._url} stopped answering. Start it and build again: finished names are kept"
            ) from error
        if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1:
            raise RejectedBatchError(f"{len(vectors)} vectors, or vectors of unequal width, for {len(texts)} texts")
        return np.array(vectors, np.float32)

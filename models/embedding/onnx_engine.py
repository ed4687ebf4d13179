"""Embedding in process, with ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from nameatlas.models.embedding.engine import RejectedBatchError
from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.files import file_sha256, fingerprint

MODEL_FILES = ("onnx/model.onnx", "tokenizer.json")
BATCH_SIZE = 64


class OnnxEngine:
    """A mean-pooled text encoder in the hub's layout."""

    def __init__(self, folder: Path) -> None:
        if absent := [file for file in MODEL_FILES if not (folder / file).is_file()]:
            raise MissingInputError(f"the embedding model in {folder} has no {' or '.join(absent)}")
        self._graph, self._vocabulary = (folder / file for file in MODEL_FILES)
        weights = sorted(self._graph.parent.glob(f"{self._graph.name}*"))  # big models keep them beside the graph
        self.identity = "onnx-" + fingerprint([file_sha256(file) for file in (*weights, self._vocabulary)])

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        tokenizer, session = self._loaded
        tokens = [encoding.ids for encoding in tokenizer.encode_batch(list(texts))]
        batches = list(_equal_length_batches(tokens))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            pooled = list(pool.map(lambda rows: _mean_state(session, [tokens[row] for row in rows]), batches))
        vectors = np.concatenate(pooled)[np.argsort(np.concatenate(batches))]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch to each core scales better than the cores sharing each batch
        try:
            tokenizer = Tokenizer.from_file(self._vocabulary)
            tokenizer.padding = None
            return tokenizer.compile(), onnxruntime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise NameAtlasError(f"can't load the embedding model in {self._vocabulary.parent}: {error}") from error


def _equal_length_batches(tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Row numbers. With no padding, no work is wasted and a vector doesn't depend on its batch."""
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    for rows in by_length.values():
        yield from (rows[start : start + BATCH_SIZE] for start in range(0, len(rows), BATCH_SIZE))


def _mean_state(session: Any, tokens: Sequence[Sequence[int]]) -> np.ndarray:
    ids = np.array(tokens, np.int64)
    inputs = {"input_ids": ids, "token_type_ids": np.zeros_like(ids), "attention_mask": np.ones_like(ids)}
    try:
        states = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
    except Exception as error:
        raise RejectedBatchError(str(error)) from error
    if states.ndim != 3:
        raise NameAtlasError("the embedding model's first output must be a state for each token (last_hidden_state)")
    return states.mean(axis=1, dtype=np.float32)

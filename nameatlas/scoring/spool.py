"""Keeping a table's batches until their scores are ready: the first in memory, and the rest on disk."""

import pickle
import tempfile
from collections.abc import Iterator

from nameatlas.warehouse.formats.table import Batch

_BYTES_IN_MEMORY = 150_000_000


class Spool:
    def __init__(self) -> None:
        self._held: list[Batch] = []
        self._bytes = self._written = 0

    def __enter__(self) -> "Spool":
        self._file = tempfile.TemporaryFile()  # it has no name, so nobody else can read it and no crash leaves it
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def add(self, batch: Batch) -> None:
        if self._bytes < _BYTES_IN_MEMORY:
            self._held.append(batch)
            self._bytes += int(batch.rows.estimated_size())
        else:
            pickle.dump(batch, self._file)
            self._written += 1

    def __iter__(self) -> Iterator[Batch]:
        yield from self._held
        self._file.seek(0)
        yield from (pickle.load(self._file) for _ in range(self._written))

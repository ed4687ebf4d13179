"""One model's vectors, by text: a folder of Parquet parts that any number of processes may add to."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from nameatlas.warehouse.files import file_sha256, replacing


class EmbeddingCache:
    """A part is named by its own hash, so a damaged one is noticed, and its texts are embedded again."""

    def __init__(self, folder: Path, width: int) -> None:
        self.folder, self.width = folder, width
        self._schema = pl.Schema({"text": pl.String(), "embedding": pl.Array(pl.Float32, width)})
        self._parts = [part for part in sorted(folder.glob("[0-9a-f]*.parquet")) if file_sha256(part) == part.stem]

    def missing(self, texts: Sequence[str]) -> list[str]:
        cached = set(self._scan().select("text").collect()["text"])
        return [text for text in dict.fromkeys(texts) if text not in cached]

    def add(self, texts: Sequence[str], vectors: np.ndarray) -> None:
        content = io.BytesIO()
        pl.DataFrame({"text": texts, "embedding": vectors}, self._schema).write_parquet(content, compression="lz4")
        part = self.folder / f"{hashlib.sha256(content.getbuffer()).hexdigest()}.parquet"
        with replacing(part) as draft:
            draft.write_bytes(content.getbuffer())
        self._parts.append(part)

    def read(self, texts: Sequence[str]) -> pl.Series:
        """The vectors of cached texts, in the order given."""
        found = self._scan().filter(pl.col("text").is_in(list(texts))).collect()
        rows = {text: row for row, text in enumerate(found["text"])}
        return found["embedding"].gather([rows[text] for text in texts])

    def _scan(self) -> pl.LazyFrame:
        return pl.scan_parquet(self._parts, glob=False) if self._parts else pl.LazyFrame(schema=self._schema)

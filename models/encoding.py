"""Names as arrays of character ids."""

from dataclasses import dataclass

import numpy as np
import polars as pl

PADDING, UNKNOWN = 0, 1


@dataclass(frozen=True)
class Alphabet:
    characters: str

    @classmethod
    def of(cls, names: pl.Series, most: int = 4000, least_uses: int = 1) -> "Alphabet":
        """The commonest characters of `names`. Any other is encoded as unknown."""
        uses = names.rename("character").str.split("").explode(empty_as_null=False).drop_nulls().value_counts()
        common = uses.filter(pl.col("count") >= least_uses).sort("count", "character", descending=True).head(most)
        return cls("".join(sorted(common["character"])))

    @property
    def size(self) -> int:
        """The number of ids, with padding and unknown."""
        return len(self.characters) + 2

    def encode(self, names: pl.Series, length: int) -> np.ndarray:
        """One row a name, cut or padded at the end to `length`."""
        ids = np.full(0x110000, UNKNOWN, np.int32)
        ids[[ord(character) for character in self.characters]] = np.arange(2, self.size)
        ids[0] = PADDING
        padded = names.str.head(length).str.pad_end(length, "\0").str.join().item()
        return ids[np.frombuffer(padded.encode("utf-32-le"), np.uint32)].reshape(-1, length)

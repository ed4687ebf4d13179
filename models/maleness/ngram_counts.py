"""The n-grams of millions of spellings: those of `_na_world_features`, in a quarter of its time.

The four n-grams that start at one position are all heads of the longest. So only that window is cut from each
spelling, and only the distinct windows are cut further.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow.compute
from scipy import sparse

_ASCII_SIZES, _OTHER_SIZES = (2, 3, 4, 5), (1, 2, 3, 4)


@dataclass(frozen=True)
class Windows:
    """`uses` counts each distinct window in each spelling. `pieces` has a row for each `feature` of each `window`."""

    uses: sparse.csr_matrix
    pieces: pl.DataFrame

    @classmethod
    def of(cls, cut: pl.DataFrame, row_count: int, features: Iterable[pl.Expr] = (pl.col("text"),)) -> "Windows":
        """`cut` has the `row` of a spelling and the `text` of a window."""
        encoded = pyarrow.compute.dictionary_encode(cut["text"].to_arrow())
        distinct = pl.DataFrame({"text": encoded.dictionary}).with_row_index("window")
        cells = (cut["row"].to_numpy(), encoded.indices.to_numpy())
        uses = sparse.csr_matrix((np.ones(cut.height, np.float32), cells), (row_count, distinct.height))
        return cls(uses, pl.concat(distinct.select("window", feature=feature) for feature in features))

    def feature_uses(self) -> pl.DataFrame:
        """A feature has a row for each window that holds it."""
        window_uses = self.uses.T @ np.ones(self.uses.shape[0], np.float32)
        return self.pieces.select("feature", uses=window_uses[self.pieces["window"].to_numpy()])

    def holding(self, vocabulary: pl.Series) -> sparse.csr_matrix:
        """Windows by features."""
        known = self.pieces.join(vocabulary.to_frame("feature").with_row_index("position"), on="feature")
        cells = (known["window"].to_numpy(), known["position"].to_numpy())
        return sparse.csr_matrix((np.ones(known.height, np.float32), cells), (self.uses.shape[1], len(vocabulary)))


def world_windows(spellings: pl.Series) -> Iterator[Windows]:
    marked, text = pl.col("marked"), pl.col("text")
    rows = ("^" + spellings + "$").to_frame("marked").with_row_index("row")
    is_ascii = marked.str.len_bytes() == marked.str.len_chars()
    for chosen, sizes in ((is_ascii, _ASCII_SIZES), (~is_ascii, _OTHER_SIZES)):
        starts = rows.filter(chosen).with_columns(start=pl.int_ranges(marked.str.len_chars() - 1, dtype=pl.UInt16))
        cut = starts.explode("start", empty_as_null=False).select("row", text=marked.str.slice("start", max(sizes)))
        yield Windows.of(cut, rows.height, [text.str.head(size) for size in sizes])
    yield Windows.of(rows.select("row", text=pl.lit("")), rows.height)  # the intercept


def counts(parts: Sequence[Windows], vocabulary: pl.Series) -> sparse.csr_matrix:
    """Spellings by features."""
    holding = sparse.vstack([part.holding(vocabulary) for part in parts], format="csr")
    return sparse.hstack([part.uses for part in parts], format="csr") @ holding


def world_log_odds(spellings: pl.Series, weights: pl.DataFrame) -> np.ndarray:
    """`weights` has `feature` and `weight`. The sums are rounded as they are, which hides the order of addition."""
    features, values = weights["feature"], weights["weight"].to_numpy()
    return np.sum([part.uses @ (part.holding(features) @ values) for part in world_windows(spellings)], axis=0).round(4)

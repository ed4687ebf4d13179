"""A logistic regression on the pieces of a Bangla name and on its clues from the other sources."""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

from nameatlas.models.bangla.clues import name_clues, pieces

# Chosen by cross-validation, without the paper's test names.
_INVERSE_PENALTY = 10
_CLUE_SCALE = 0.12
_PART_SCALE = 0.3
_LENGTH_SCALE = 0.6


class Classifier:
    """The features of every name that will be taught or scored, counted once for all the folds.

    Without the clues `by_word` it has only the list to go on.
    """

    def __init__(self, names: pl.Series, by_word: pl.DataFrame | None) -> None:
        self._names = names.unique().sort()
        self._spelling, self._parts = (
            CountVectorizer(analyzer=each).fit_transform(self._names) for each in (_spelling, _parts)
        )
        several_words = self._names.str.contains(" ").to_numpy()[:, None] * _LENGTH_SCALE
        clues = [] if by_word is None else [name_clues(self._names, by_word) * _CLUE_SCALE]
        self._numbers = sparse.csr_matrix(np.hstack([several_words, *clues]))

    def maleness(self, labelled: pl.DataFrame, names: pl.Series) -> np.ndarray:
        """Learns from `labelled` and scores `names`."""
        lessons = labelled.filter(~pl.col("held_out"))
        taught, scored = (self._names.search_sorted(keys).to_numpy() for keys in (lessons["name_key"], names))
        spelling = _weighed(self._spelling, taught, TfidfTransformer(sublinear_tf=True))
        parts = _weighed(self._parts, taught, TfidfTransformer(use_idf=False)) * _PART_SCALE
        features = sparse.hstack([spelling, parts, self._numbers], format="csr")
        model = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", random_state=0)
        return model.fit(features[taught], lessons["male"].to_numpy()).predict_proba(features[scored])[:, 1]


def _weighed(counts: sparse.csr_matrix, taught: np.ndarray, weighting: TfidfTransformer) -> sparse.csr_matrix:
    """Only the taught rows decide which features there are, and how rare each is."""
    known = counts[:, counts[taught].getnnz(axis=0) > 0]
    return weighting.fit(known[taught]).transform(known)


def _spelling(name: str) -> list[str]:
    """An ending says more in the first word, the given name, than in the last, which may be the family's."""
    words = name.split(" ")
    endings = [f"{place}:{piece}" for place in (0, -1) for piece in pieces(words[place]) if piece.endswith("$")]
    return [piece for word in words for piece in pieces(word)] + endings


def _parts(name: str) -> list[str]:
    words = name.split(" ")
    endings = [f"{place}:{words[place][-size:]}" for place in (0, -1) for size in (1, 2, 3)]
    return [*words, f"first:{words[0]}", *endings]

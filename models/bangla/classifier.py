"""A logistic regression on the pieces of a Bangla name and on its clues from the other sources."""

from functools import lru_cache

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from nameatlas.models.bangla.clues import name_clues, pieces
from nameatlas.warehouse.evidence.folds import romanised

# Chosen on the folds, without the paper's test names.
_INVERSE_PENALTY = 10
_CLUE_SCALE = 0.12
_PART_SCALE = 0.3
_LENGTH_SCALE = 0.6


@lru_cache(20_000)  # every fold reads the same names again
def _spelling(name: str) -> list[str]:
    """An ending says more in the first word, the given name, than in the last, which may be the family's."""
    words = name.split(" ")
    endings = [f"{place}:{piece}" for place in (0, -1) for piece in pieces(words[place]) if piece.endswith("$")]
    return [piece for word in words for piece in pieces(word)] + endings


def _parts(name: str) -> list[str]:
    words = name.split(" ")
    endings = [f"{place}:{words[place][-size:]}" for place in (0, -1) for size in (1, 2, 3)]
    return [*words, f"first:{words[0]}", *endings]


def bangla_maleness(labelled: pl.DataFrame, names: pl.Series, by_word: pl.DataFrame | None) -> np.ndarray:
    """Learns from `labelled` and scores `names`. Without the clues `by_word` it has only the list to go on."""
    taught = labelled.filter(~pl.col("held_out"))
    spelling = TfidfVectorizer(analyzer=_spelling, sublinear_tf=True).fit(taught["name_key"])
    parts = TfidfVectorizer(analyzer=_parts, use_idf=False).fit(taught["name_key"])

    def features(keys: pl.Series) -> sparse.csr_matrix:
        clues = [] if by_word is None else [name_clues(keys, by_word) * _CLUE_SCALE]
        several_words = keys.str.contains(" ").to_numpy()[:, None] * _LENGTH_SCALE
        blocks = [spelling.transform(keys), parts.transform(keys) * _PART_SCALE, several_words, *clues]
        return sparse.hstack(blocks, format="csr")

    model = LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", random_state=0)
    model.fit(features(taught["name_key"]), taught["male"].to_numpy())
    return model.predict_proba(features(names))[:, 1]


def unseen_maleness(labelled: pl.DataFrame, tested: pl.DataFrame, by_word: pl.DataFrame | None) -> np.ndarray:
    """As `bangla_maleness`, with the `tested` names and their other spellings taken out of `labelled`."""
    form = romanised(pl.col("name_key"))
    others = labelled.filter(~form.is_in(tested.select(form).to_series().implode()))
    return bangla_maleness(others, tested["name_key"], by_word)

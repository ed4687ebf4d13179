"""Drawing the names of a round."""

import numpy as np

from nameatlas.models.ranker.space import NameSpace
from nameatlas.models.ranker.taste import Ranking

COLUMN_LENGTH = 7
TOP, NEXT = 200, 1000
CANDIDATES = 40  # at least a whole round, so that a column can always avoid the names already shown


def draw_round(space: NameSpace, rows: np.ndarray, ranking: Ranking | None, rng: np.random.Generator) -> np.ndarray:
    """Seven names from the top 200, seven from the next 800 and seven from all `rows`, none of them twice."""
    best = rows[:0] if ranking is None else ranking.best(NEXT)
    shown = rows[:0]
    for pool in (best[:TOP], best[TOP:], rows):
        source = pool if len(pool) >= min(CANDIDATES, len(rows)) else rows
        candidates = rng.choice(source, min(CANDIDATES, len(source)), replace=False)
        shown = _with_column(space, shown, candidates[~np.isin(candidates, shown)])
    return shown


def _with_column(space: NameSpace, shown: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Adds the candidates least like what is shown, one by one: a choice among unlike names says more."""
    outlines = space.outlines(candidates)
    likeness = (outlines @ space.outlines(shown).T).max(axis=1, initial=-1)
    for _ in range(min(COLUMN_LENGTH, len(candidates))):
        place = likeness.argmin()
        shown = np.append(shown, candidates[place])
        likeness = np.maximum(likeness, outlines @ outlines[place])
        likeness[place] = np.inf
    return shown

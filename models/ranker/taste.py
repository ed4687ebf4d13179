"""One person's taste, and the order that it puts names in."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import ThreadpoolController

from nameatlas.models.ranker.choice_model import ChoiceModel
from nameatlas.models.ranker.clicks import Clicks
from nameatlas.models.ranker.space import NameSpace
from nameatlas.models.ranker.trees import Trees

SHORTLIST = 3000
TREES_WEIGHT = 2.0
# The products are small. Threads gain little on them, and make a click several times slower on a busy computer.
_one_thread = ThreadpoolController().wrap(limits=1, user_api="blas")


@dataclass(frozen=True)
class Ranking:
    rows: np.ndarray
    scores: np.ndarray

    def best(self, count: int) -> np.ndarray:
        return self.rows[_lowest(-self.scores, count)]

    def worst(self, count: int) -> np.ndarray:
        return self.rows[_lowest(self.scores, count)]

    def table(self, space: NameSpace) -> pl.DataFrame:
        order = _lowest(-self.scores, len(self.rows))
        ranked = pl.DataFrame({"name": space.names.gather(self.rows[order]), "score": self.scores[order]})
        return ranked.with_row_index("rank", offset=1)


def _lowest(values: np.ndarray, count: int) -> np.ndarray:
    """Places, lowest first. Ties go to the earlier place, which is the commoner name."""
    places = np.arange(len(values))
    if 0 < count < len(values):
        places = np.flatnonzero(values <= np.partition(values, count - 1)[count - 1])
    return places[np.argsort(values[places], kind="stable")][:count]


@dataclass(frozen=True)
class Taste:
    space: NameSpace
    smooth: ChoiceModel
    trees: Trees

    @classmethod
    @_one_thread
    def fit(cls, space: NameSpace, clicks: Clicks) -> "Taste":
        return cls(space, ChoiceModel.fit(space, clicks), Trees.fit(space, clicks))

    @_one_thread
    def rank(self, rows: np.ndarray) -> Ranking:
        """A linear scan orders all of `rows`. The whole model then reorders the best of them, above the rest."""
        scores = self.smooth.linear_scores(self.space)[rows]
        short = _lowest(-scores, SHORTLIST)
        if len(short):
            outlines = self.space.outlines(rows[short])
            trees = TREES_WEIGHT * self.trees.scores(self.space, rows[short], outlines)
            bonus = self.smooth.nearness_scores(outlines) + trees
            scores[short] += bonus - bonus.min()
        return Ranking(rows, scores)

    def save(self, path: Path, profile: str) -> None:
        """XGBoost's own JSON. The rest of the taste goes in its attributes, under names rather than row numbers."""
        traits = zip(self.space.traits.labels, self.smooth.trait_weights.tolist(), strict=True)
        smooth = {
            "traits": {label: weight for label, weight in traits if weight},
            "axes": self.smooth.axis_weights.tolist(),
            "picks": list(zip(self.space.named(self.trees.picks), self.smooth.pick_weights.tolist(), strict=True)),
        }
        booster = self.trees.model.get_booster().copy()
        booster.feature_names = self.trees.input_labels(self.space)
        booster.set_attr(profile=profile, choice_model=json.dumps(smooth))
        booster.save_model(path)

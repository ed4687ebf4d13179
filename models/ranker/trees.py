"""The sharp half of a taste: an XGBRanker, which finds the few traits that decide, alone or together."""

from dataclasses import dataclass

import numpy as np
from xgboost import XGBRanker

from nameatlas.models.ranker.clicks import Clicks
from nameatlas.models.ranker.space import NameSpace

LIKENESSES = ("nearest pick by embedding", "mean pick by embedding", "nearest pick overall", "mean pick overall")
TWO_WAY_TRAITS = ("sex", "length")
MOST_TRAITS = 200


@dataclass(frozen=True)
class Trees:
    model: XGBRanker
    traits: np.ndarray  # the columns of `space.traits` that it reads, before the likenesses
    picks: np.ndarray

    @classmethod
    def fit(cls, space: NameSpace, clicks: Clicks) -> "Trees":
        traits = _shared_traits(space, clicks.picks)
        # Sharing a trait with the picks, or being like them, can only help a name. That rules out most chance splits.
        directions = [int(space.traits.labels[trait] not in TWO_WAY_TRAITS) for trait in traits]
        model = XGBRanker(
            objective="rank:ndcg",
            lambdarank_pair_method="topk",
            lambdarank_num_pair_per_sample=12,
            n_estimators=30,
            learning_rate=0.15,
            max_depth=2,
            max_bin=32,
            min_child_weight=0.1,
            colsample_bynode=0.5,
            monotone_constraints=(*directions, *[1] * len(LIKENESSES)),
            n_jobs=1,  # on so few rows, threads cost more than they save
        )
        trees = cls(model, traits, clicks.picks)
        # A pick is just like itself, so each round is compared with the picks of the other rounds only.
        other_rounds = clicks.round_of_row[:, None] != np.arange(len(clicks.sizes))
        inputs = trees._inputs(space, clicks.rows, space.outlines(clicks.rows), other_rounds)
        model.fit(inputs, clicks.is_pick, group=clicks.sizes)
        return trees

    def scores(self, space: NameSpace, rows: np.ndarray, outlines: np.ndarray) -> np.ndarray:
        return self.model.predict(self._inputs(space, rows, outlines, np.ones((1, len(self.picks)), bool)))

    def input_labels(self, space: NameSpace) -> list[str]:
        return [*(space.traits.labels[trait] for trait in self.traits), *LIKENESSES]

    def _inputs(self, space: NameSpace, rows: np.ndarray, outlines: np.ndarray, counted: np.ndarray) -> np.ndarray:
        columns = [space.traits.values[rows][:, self.traits].toarray()]
        for cosines in (space.axes[rows] @ space.axes[self.picks].T, outlines @ space.outlines(self.picks).T):
            columns += [np.where(counted, cosines, -1).max(1), (cosines * counted).sum(1) / counted.sum(1).clip(1)]
        return np.column_stack(columns).astype(np.float32)


def _shared_traits(space: NameSpace, picks: np.ndarray) -> np.ndarray:
    traits, counts = np.unique(space.traits.values[picks].indices, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_TRAITS]
    return traits[commonest[counts[commonest] > 1]]

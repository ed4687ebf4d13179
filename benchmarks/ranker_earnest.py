"""The baseline for the ranker: Earnest's rounds and its XGBoost settings, over all 875 features."""

import numpy as np
from xgboost import XGBRanker


class Earnest:
    """Names are row numbers of `features`."""

    def __init__(self, features: np.ndarray, rng: np.random.Generator) -> None:
        self.features, self.rng = features, rng
        self.shown: list[np.ndarray] = []
        self.labels: list[np.ndarray] = []
        self.order: np.ndarray | None = None

    def round(self) -> np.ndarray:
        everyone = np.arange(len(self.features))
        pools = [everyone] * 3 if self.order is None else [self.order[:200], self.order[200:1000], everyone]
        return np.concatenate([self.rng.choice(pool, 7, replace=False) for pool in pools])

    def remember(self, pick: int, shown: np.ndarray) -> None:
        self.shown.append(shown)
        self.labels.append(shown == pick)

    def choose(self, pick: int, shown: np.ndarray) -> None:
        self.remember(pick, shown)
        self.model = XGBRanker(
            objective="rank:ndcg",
            lambdarank_pair_method="topk",
            lambdarank_num_pair_per_sample=12,
            lambdarank_unbiased=True,
            n_estimators=1000,
            learning_rate=0.01,
            colsample_bynode=0.2,
            tree_method="hist",
        )
        inputs = self.features[np.concatenate(self.shown)]
        self.model.fit(inputs, np.concatenate(self.labels), group=list(map(len, self.shown)))
        self.order = self.rank()

    def rank(self) -> np.ndarray:
        return np.argsort(-self.model.predict(self.features), kind="stable")

    def top(self, count: int) -> np.ndarray:
        assert self.order is not None
        return self.order[:count]

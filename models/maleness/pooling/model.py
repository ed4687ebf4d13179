"""Pools the evidence on a name with the character models, from the general to the particular.

A fixed shrinkage formula gives a first answer, which is sound even with one source. Boosted trees, fitted to head
counts that they can't see, correct it. That is the prior which the country's own head counts then update.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import xgboost
from scipy.optimize import minimize
from scipy.special import betaln, expit

# More male on any of these never makes the answer more female.
_LEANINGS = (
    "shrunk_odds",
    "ngram_odds",
    "net_odds",
    "plain_odds",
    "first_word_odds",
    "last_word_odds",
    "web_share",
    "unexplained_share",
    "other_share",
    "far_count_share",
    "near_count_share",
    "far_listing_share",
    "near_listing_share",
    "own_listing_share",
)
_CIRCUMSTANCES = (
    "far_count_mass",
    "near_count_mass",
    "far_listing_mass",
    "near_listing_mass",
    "own_listing_mass",
    "web_bearers",
    "web_near_part",
    "web_own_part",
    "unexplained_near_part",
    "word_count",
    "letter_count",
    "joins_syllables",
)
_TREES = {
    "objective": "binary:logistic",
    "max_depth": 6,
    "eta": 0.2,
    "min_child_weight": 20,
    "lambda": 20,
    "monotone_constraints": (1,) * len(_LEANINGS) + (0,) * len(_CIRCUMSTANCES),
}
_ROUNDS = 80
# Fewer held-out rows than this can't tell a better calibration from the default.
_LEAST_CALIBRATION_ROWS = 1000
_MOST_LOG_ODDS = 8
# In the calibration a head count is worth this many people at most, so that the large ones don't decide alone.
_MOST_PEOPLE = 50
_SLOPES, _STRENGTHS = (0.6, 1.6), (0.5, 20)
# The trees learn where head counts exist, and there migrants blur what a country's own labels say. Elsewhere the labels
# are the best local evidence, so they get a further say: this much for each unit of mass, against 1 for the trees.
_LABEL_WEIGHT = 0.15
_TREES_FILE, _CALIBRATION_FILE = "trees.ubj", "calibration.json"


@dataclass(frozen=True)
class Pooling:
    """Frames have the columns of `pooling_features`, and for fitting also `target` and `weight`."""

    trees: xgboost.Booster
    slope: float = 1.0
    # Against the country's own head counts, a sure prior counts for this many people, and one of a half for that many.
    prior_people: float = 2.0
    doubtful_people: float = 2.0

    @classmethod
    def fitted(cls, rows: pl.DataFrame, calibration_rows: pl.DataFrame, seed: int) -> "Pooling":
        matrix = _matrix(rows)
        matrix.set_info(label=rows["target"].to_numpy(), weight=rows["weight"].to_numpy())
        pooling = cls(xgboost.train(_TREES | {"seed": seed}, matrix, _ROUNDS if rows.height else 0))
        counted = calibration_rows.filter(~pl.col("hides_web"))
        return pooling._calibrated(counted) if counted.height >= _LEAST_CALIBRATION_ROWS else pooling

    @classmethod
    def load(cls, folder: Path) -> "Pooling":
        trees = xgboost.Booster(model_file=bytearray((folder / _TREES_FILE).read_bytes()))
        return cls(trees, **json.loads((folder / _CALIBRATION_FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _TREES_FILE).write_bytes(self.trees.save_raw("ubj"))
        (folder / _CALIBRATION_FILE).write_text(json.dumps(self.calibration))

    @property
    def calibration(self) -> dict[str, float]:
        return {"slope": self.slope, "prior_people": self.prior_people, "doubtful_people": self.doubtful_people}

    def prior(self, rows: pl.DataFrame) -> np.ndarray:
        """Maleness by everything but the country's own head counts."""
        labels = _LABEL_WEIGHT * rows["own_listing_mass"].to_numpy()
        labelled = rows["own_listing_share"].fill_null(0).to_numpy()
        return (expit(self.slope * self._log_odds(rows)) + labels * labelled) / (1 + labels)

    def maleness(self, rows: pl.DataFrame) -> np.ndarray:
        people, share = rows["own_people"].to_numpy(), rows["own_share"].to_numpy()
        prior = self.prior(rows)
        strength = _strength(prior, self.prior_people, self.doubtful_people)
        return (people * share + strength * prior) / (people + strength)

    def _log_odds(self, rows: pl.DataFrame) -> np.ndarray:
        if rows.is_empty():
            return np.zeros(0)
        features = _features(rows)
        margins = self.trees.inplace_predict(features, base_margin=features[:, 0].copy(), predict_type="margin")
        return np.clip(margins.astype(np.float64), -_MOST_LOG_ODDS, _MOST_LOG_ODDS)

    def _calibrated(self, rows: pl.DataFrame) -> "Pooling":
        """The slope is fitted to the shares; the prior's strength to the counts, as a beta-binomial."""
        log_odds, target, weight = self._log_odds(rows), rows["target"].to_numpy(), rows["weight"].to_numpy()
        people = np.minimum(rows["own_people"].to_numpy(), _MOST_PEOPLE)

        def loss(log_parameters: np.ndarray) -> float:
            slope, sure, doubtful = np.exp(log_parameters)
            prior = expit(slope * log_odds)
            strength = _strength(prior, sure, doubtful)
            male, female = strength * prior, strength * (1 - prior)
            counts = betaln(male + people * target, female + people * (1 - target)) - betaln(male, female)
            shares = target * np.log(prior) + (1 - target) * np.log1p(-prior)
            return -np.average(shares, weights=weight) - 0.01 * counts.mean()

        start, bounds = np.log(list(self.calibration.values())), np.log([_SLOPES, _STRENGTHS, _STRENGTHS])
        return Pooling(self.trees, *np.exp(minimize(loss, start, bounds=bounds, tol=1e-10).x).round(2).tolist())


def _strength(prior: np.ndarray, sure: float, doubtful: float) -> np.ndarray:
    """A prior near a half mostly means a name of one sex, nobody knows which. There a few bearers settle it."""
    doubt = 4 * prior * (1 - prior)
    return sure ** (1 - doubt) * doubtful**doubt


def shrunk_odds() -> pl.Expr:
    """The character models, then the world, the culture and the country's labels, each shrunk toward the last."""
    leaned_on = pl.coalesce(pl.when(~pl.col("joins_syllables")).then("first_word_odds"), "plain_odds")
    spelling = (pl.col("ngram_odds") + pl.coalesce("net_odds", "ngram_odds")) / 2
    prior = 1 / (1 + (-pl.coalesce(leaned_on, spelling).clip(-4, 4)).exp())
    web = pl.col("web_weight")
    world = _shrunk(prior, 1.5, *_ring("far"), ("web_share", web), ("other_share", pl.lit(1.0)))
    culture = _shrunk(
        world,
        2.5,
        *_ring("near"),
        ("unexplained_share", web * pl.col("unexplained_near_part") * pl.col("web_near_part").sqrt()),
    )
    country = _shrunk(culture, 1.5, ("own_listing_share", pl.col("own_listing_mass"))).clip(0.002, 0.998)
    return -(1 / country - 1).log()


def _ring(ring: str) -> list[tuple[str, pl.Expr]]:
    return [
        (f"{ring}_{kind}_share", 1.5 * pl.col(f"{ring}_{kind}_mass").clip(0).log1p()) for kind in ("count", "listing")
    ]


def _shrunk(prior: pl.Expr, strength: float, *evidence: tuple[str, pl.Expr]) -> pl.Expr:
    male = pl.sum_horizontal(pl.col(share) * weight for share, weight in evidence)
    mass = pl.sum_horizontal(pl.when(pl.col(share).is_not_null()).then(weight) for share, weight in evidence)
    return (strength * prior + male) / (strength + mass)


def _features(rows: pl.DataFrame) -> np.ndarray:
    derived = rows.lazy().with_columns(shrunk_odds=shrunk_odds(), net_odds=pl.coalesce("net_odds", "ngram_odds"))
    return derived.select(pl.col(*_LEANINGS, *_CIRCUMSTANCES).cast(pl.Float32)).collect().to_numpy(order="c")


def _matrix(rows: pl.DataFrame) -> xgboost.DMatrix:
    features = _features(rows)
    return xgboost.DMatrix(features, base_margin=features[:, 0].copy())

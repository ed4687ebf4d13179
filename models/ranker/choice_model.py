"""The smooth half of a taste: a conditional logit over traits, embedding axes and nearness to the picks.

Trees need many rounds to find a direction in an embedding. This finds it in a few, and is cheap to run on every name.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from nameatlas.models.ranker.clicks import Clicks
from nameatlas.models.ranker.space import NameSpace

# Weights have a standard normal prior, so these say how much each kind of input is expected to matter.
AXES_SCALE = 3.0
NEARNESS_SCALE = 3.5
NEARNESS_DECAY = 2.2
CARELESS = 0.2  # the share of clicks put down to chance, so that one slip can't bend the fit


@dataclass(frozen=True)
class ChoiceModel:
    axis_weights: np.ndarray
    trait_weights: np.ndarray
    pick_weights: np.ndarray
    pick_outlines: np.ndarray

    @classmethod
    def fit(cls, space: NameSpace, clicks: Clicks) -> "ChoiceModel":
        picks = space.outlines(clicks.picks)
        # Nyström's method: under this basis, a ridge on the weights is a Gaussian process on the names.
        spectrum, vectors = np.linalg.eigh(_nearness(picks, picks))
        basis = NEARNESS_SCALE * vectors / np.sqrt(spectrum.clip(0) + 0.01)
        traits = space.traits.values[clicks.rows]
        seen = np.unique(traits.indices)
        near = _nearness(space.outlines(clicks.rows), picks) @ basis
        inputs = np.hstack([AXES_SCALE * space.axes[clicks.rows], near, traits[:, seen].toarray()])
        axes, nearness, seen_weights = np.split(
            _most_likely(inputs, clicks), np.cumsum([space.axes.shape[1], len(picks)])
        )
        trait_weights = np.zeros(traits.shape[1], np.float32)
        trait_weights[seen] = seen_weights
        return cls(AXES_SCALE * axes, trait_weights, basis @ nearness, picks)

    def linear_scores(self, space: NameSpace) -> np.ndarray:
        """For every name."""
        return space.axes @ self.axis_weights + space.traits.values @ self.trait_weights

    def nearness_scores(self, outlines: np.ndarray) -> np.ndarray:
        return _nearness(outlines, self.pick_outlines) @ self.pick_weights


def _nearness(outlines: np.ndarray, picks: np.ndarray) -> np.ndarray:
    return np.exp(NEARNESS_DECAY * (outlines @ picks.T - 1))


def _most_likely(inputs: np.ndarray, clicks: Clicks) -> np.ndarray:
    starts, round_of_row, is_pick = clicks.starts, clicks.round_of_row, clicks.is_pick

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = (inputs @ weights.astype(np.float32)).astype(np.float64)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[round_of_row])
        chances = odds / np.add.reduceat(odds, starts)[round_of_row]
        meant = (1 - CARELESS) * chances[starts]
        likelihood = meant + CARELESS / clicks.sizes
        errors = (chances - is_pick) * (meant / likelihood)[round_of_row]
        return weights @ weights / 2 - np.log(likelihood).sum(), errors.astype(np.float32) @ inputs + weights

    start = np.zeros(inputs.shape[1])
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": 40, "ftol": 1e-4})
    return best.x.astype(np.float32)

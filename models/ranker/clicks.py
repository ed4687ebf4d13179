"""Stored choices as training rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nameatlas.models.ranker.space import NameSpace

MOST_ROUNDS = 400  # the latest ones; fitting takes time in the square of their number


@dataclass(frozen=True)
class Choice:
    round_id: str
    picked: str  # one of `shown`, or a name that was typed
    shown: tuple[str, ...]


@dataclass(frozen=True)
class Clicks:
    """Each round is a run of `rows`: its pick, then the names that the pick beat."""

    rows: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, choices: Sequence[Choice], space: NameSpace) -> "Clicks | None":
        """A name that this release lacks is passed over, and counts again in a release that has it."""
        rounds = []
        for choice in choices:
            pick, *others = dict.fromkeys(map(space.nearest_row, (choice.picked, *choice.shown)))
            beaten = [row for row in others if row is not None]
            if pick is not None and beaten:
                rounds.append([pick, *beaten])
        rounds = rounds[-MOST_ROUNDS:]
        return cls(np.concatenate(rounds), np.array([len(rows) for rows in rounds])) if rounds else None

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def picks(self) -> np.ndarray:
        return self.rows[self.starts]

    @property
    def round_of_row(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @property
    def is_pick(self) -> np.ndarray:
        return np.isin(np.arange(len(self.rows)), self.starts)

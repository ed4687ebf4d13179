"""`Ranker`: learns which names one person likes, from their picks in rounds of 21."""

import uuid
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl

from nameatlas.models.ranker.clicks import Choice, Clicks
from nameatlas.models.ranker.filters import Filters
from nameatlas.models.ranker.rounds import draw_round
from nameatlas.models.ranker.search import search, typed_row
from nameatlas.models.ranker.space import NameSpace
from nameatlas.models.ranker.taste import Ranking, Taste
from nameatlas.ranker.choices import ChoiceStore
from nameatlas.ranker.profile_names import checked_profile
from nameatlas.ranker.release import released_space
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings


@dataclass(frozen=True)
class Round:
    id: str
    names: tuple[str, ...]


class Ranker:
    """A profile's ranker. Every choice is saved at once, and any number of rankers may share a profile."""

    def __init__(self, profile: str = "default", *, seed: int | None = None, settings: Settings | None = None) -> None:
        self._name = checked_profile(profile)
        self._settings = settings or Settings.load()
        self._store = ChoiceStore(self._settings.home)
        self._space = released_space(self._settings.release)
        self._id = self._store.id_of(self._name)
        self._rng = np.random.default_rng(seed)
        self._round: Round | None = None

    @property
    def profile(self) -> str:
        """Its name as it is stored now: anyone may have made it or renamed it since."""
        self._id = self._id or self._store.id_of(self._name)
        return self._store.profile_with(self._id) if self._id else self._name

    def rename(self, name: str) -> None:
        self._store.rename(self._stored_profile(), name)

    def delete(self) -> None:
        """Deletes the profile with all its choices, for good."""
        self._store.delete(self.profile)

    def round(self) -> list[str]:
        """Three columns of seven, end to end. They stay the same until a choice, a redraw or new filters."""
        return list(self.current_round().names)

    def current_round(self) -> Round:
        if self._round is None:
            rows = draw_round(self._space, _rows(self._space, self.filters), self._learned(), self._rng)
            self._round = Round(uuid.uuid4().hex, tuple(self._space.named(rows)))
        return self._round

    def redraw(self) -> list[str]:
        self._round = None
        return self.round()

    def resume(self, shown: Round) -> None:
        """Goes on with a round from before, unless it has its choice or holds a name that is now left out."""
        rows = [row for row in map(self._space.nearest_row, shown.names) if row is not None]
        passes = 0 < len(rows) == len(shown.names) and np.isin(rows, _rows(self._space, self.filters)).all()
        is_open = all(choice.round_id != shown.id for choice in self.choices)
        self._round = Round(shown.id, tuple(self._space.named(np.array(rows)))) if passes and is_open else None

    def choose(self, name: str, among: Round | None = None, *, exact: bool = False) -> None:
        """Ranks `name` above the others of the round. It needn't be one of them. With `exact`, its accents count."""
        among = among or self.current_round()
        row = typed_row(self._space, name, exact=exact)
        if row is None:
            hint = f": did you mean {', '.join(alike)}?" if (alike := self.search(name)[:3]) else ""
            raise NameAtlasError(f"“{name}” is not one of the ranker's {len(self._space):,} names{hint}")
        self._store.add(self._stored_profile(), Choice(among.id, self._space.names[row], among.names))
        self._round = None

    def undo(self, round_id: str | None = None) -> str | None:
        """Takes back the last choice, or that of one round, and shows its round again. Returns the name."""
        choice = next((each for each in reversed(self.choices) if round_id in (None, each.round_id)), None)
        if choice is None:
            return None
        self._store.undo(self.profile, choice.round_id)
        self.resume(Round(uuid.uuid4().hex, choice.shown))
        return choice.picked

    def redo(self) -> str | None:
        """Restores the choice that was last taken back, if no other has been made since. Returns the name."""
        if not (undone := self.undone):
            return None
        self._store.redo(self.profile, undone[-1].round_id)
        self._round = None
        return undone[-1].picked

    def filter(self, /, **filters: Any) -> None:
        """Replaces the profile's filters: `sex`, `country`, `initial`, `min_length` and `max_length`."""
        wanted = Filters.checked(filters)
        if len(_rows(self._space, wanted)) < 2:
            raise NameAtlasError("fewer than two names pass those filters, so the last ones still hold")
        self._store.set_filters(self._stored_profile(), wanted.given())
        self._round = None

    def top(self, n: int = 50) -> list[str]:
        """The best names, best first. Before any choice, the commonest."""
        return self._space.named(self._ranking().best(_checked_count(n)))

    def bottom(self, n: int = 50) -> list[str]:
        """The worst names, worst first."""
        return self._space.named(self._ranking().worst(_checked_count(n)))

    def ranking(self) -> pl.DataFrame:
        """`rank`, `name` and `score` of every name that passes the filters."""
        return self._ranking().table(self._space)

    def shortlist(self, partner: str, n: int = 50) -> pl.DataFrame:
        """`name`, `rank` and `partner_rank`, by the worse of the two ranks, so that neither has to give way."""
        other = Ranker(partner, settings=self._settings)
        for ranker in (self, other):
            if not ranker.has_learned:
                raise NameAtlasError(f"the profile {ranker.profile!r} has not chosen any of these names yet")
        both = self.ranking().join(other.ranking().select("name", partner_rank="rank"), on="name")
        order = [pl.max_horizontal("rank", "partner_rank"), pl.col("rank") + pl.col("partner_rank"), pl.col("name")]
        return both.bottom_k(_checked_count(n), by=order).sort(order).select("name", "rank", "partner_rank")

    def search(self, text: str) -> list[str]:
        """Names spelt like `text`, for `choose`."""
        return search(self._space, text)

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self._store.choices(self.profile)

    @property
    def undone(self) -> tuple[Choice, ...]:
        return self._store.undone(self.profile)

    @property
    def passed_over(self) -> list[str]:
        """The picks that this release lacks. They are kept, and count again in a release that has them."""
        picks = dict.fromkeys(choice.picked for choice in self.choices)
        return [name for name in picks if self._space.nearest_row(name) is None]

    @property
    def has_learned(self) -> bool:
        return self._learned() is not None

    @property
    def filters(self) -> Filters:
        return Filters(**self._store.filters(self.profile))

    @property
    def name_count(self) -> int:
        """How many names pass the filters."""
        return len(_rows(self._space, self.filters))

    def _stored_profile(self) -> str:
        """A profile is stored when it first has something to keep."""
        self._id = self._id or self._store.create(self._name)
        return self.profile

    def _learned(self) -> Ranking | None:
        return _learn(self._space, self.choices, self.filters)

    def _ranking(self) -> Ranking:
        rows = _rows(self._space, self.filters)
        return self._learned() or Ranking(rows, -rows.astype(np.float32))


# Keyed by all that they depend on, so a choice made in another tab or process is seen at once.
@lru_cache(maxsize=4)
def _rows(space: NameSpace, filters: Filters) -> np.ndarray:
    return filters.rows(space)


@lru_cache(maxsize=4)
def _learn(space: NameSpace, choices: tuple[Choice, ...], filters: Filters) -> Ranking | None:
    clicks = Clicks.of(choices, space)
    return None if clicks is None else Taste.fit(space, clicks).rank(_rows(space, filters))


def _checked_count(n: int) -> int:
    if not isinstance(n, int | np.integer) or n < 0:
        raise NameAtlasError(f"the number of names must be a whole number from 0, not {n!r}")
    return int(n)

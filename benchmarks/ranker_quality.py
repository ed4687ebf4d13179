"""How fast the ranker learns hidden tastes, beside Earnest's settings, on the release's names.

    python benchmarks/ranker_quality.py [--seeds 20]

Each seed is one simulated user, and the kinds of taste take turns. Earnest's settings take half a minute a user.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from ranker_earnest import Earnest
from ranker_users import CHECKPOINTS, TASTES, play

import nameatlas
from nameatlas.ranker.profile import Ranker
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.work import markdown_table


def released_features() -> tuple[list[str], np.ndarray]:
    table = nameatlas.connect().sql("SELECT name, popularity_rank, features FROM name_features").pl()
    if not table["popularity_rank"].is_sorted():
        table = table.sort("popularity_rank")
    return table["name"].to_list(), table["features"].to_numpy()


def scratch_settings(folder: str) -> Settings:
    """The user's release in a home of its own, so that simulated choices stay out of theirs."""
    settings = replace(Settings.load(), home=Path(folder))
    settings.release.symlink_to(Settings.load().release.resolve())
    return settings


class Ours:
    """`Ranker`, with names as row numbers."""

    def __init__(self, ranker: Ranker, names: list[str]) -> None:
        self.ranker, self.names = ranker, names
        self.rows = {name: row for row, name in enumerate(names)}

    def round(self) -> np.ndarray:
        return np.array([self.rows[name] for name in self.ranker.round()])

    def choose(self, pick: int, shown: np.ndarray) -> None:
        self.ranker.choose(self.names[pick])

    def top(self, count: int) -> np.ndarray:
        return np.array([self.rows[name] for name in self.ranker.top(count)])


def simulate(seeds: int, settings: Settings) -> pl.DataFrame:
    names, features = released_features()
    rows = []
    for seed in range(seeds):
        taste = TASTES[seed % len(TASTES)]
        liking = taste(names, features, np.random.default_rng([seed, 0]))
        ours = Ours(Ranker(f"user {seed}", seed=seed, settings=settings), names)
        earnest = Earnest(features, np.random.default_rng([seed, 2]))
        rows.append((taste.__name__, *play(ours, liking, seed), *play(earnest, liking, seed)))
    columns = [f"{who}_{rounds}" for who in ("nameatlas", "earnest") for rounds in CHECKPOINTS]
    return pl.DataFrame(rows, ["taste", *columns], orient="row")


def summary(users: pl.DataFrame) -> pl.DataFrame:
    """Mean NDCG@50, and our lead with the half-width of its paired 95% interval."""
    leads = {f"lead_{ours}_over_{theirs}": (ours, theirs) for ours, theirs in ((10, 10), (20, 20), (10, 20))}
    columns = [pl.exclude("taste").mean()]
    for label, (ours, theirs) in leads.items():
        lead = pl.col(f"nameatlas_{ours}") - pl.col(f"earnest_{theirs}")
        columns += [lead.mean().alias(label), (1.96 * lead.std() / pl.len().sqrt()).alias(f"{label}_margin")]
    with_total = pl.concat([users, users.with_columns(taste=pl.lit("all"))])
    return with_total.group_by("taste", maintain_order=True).agg(columns)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=len(TASTES))
    with tempfile.TemporaryDirectory() as folder:
        print(markdown_table(summary(simulate(parser.parse_args().seeds, scratch_settings(folder)))))

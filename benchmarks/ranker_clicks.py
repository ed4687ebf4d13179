"""One click in the ranker, over all the names of the release, beside Earnest's settings.

A click is all that the page waits for: saving the choice, fitting, ranking, the next round, and the best and worst 50.
"""

import resource
import tempfile
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
import polars as pl
from ranker_earnest import Earnest
from ranker_quality import released_features, scratch_settings

from nameatlas.ranker.profile import Ranker
from nameatlas.warehouse.steps.work import markdown_table

ROUNDS = (20, 200)
REPEATS = 7


def seconds(action: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def click(ranker: Ranker, name: str) -> None:
    ranker.choose(name)
    ranker.round(), ranker.top(50), ranker.bottom(50)


def click_seconds(ranker: Ranker, number: int) -> float:
    """Plays up to that round with a liking for names that end in a, then times it with several different picks."""
    while len(ranker.choices) < number - 1:
        ranker.choose(max(ranker.round(), key=lambda name: (name.endswith("a"), -len(name), name)))
    times = []
    for name in ranker.round()[:REPEATS]:
        if len(ranker.choices) == number:
            ranker.undo()
        times.append(seconds(click, ranker, name))
    return median(times)


def earnest_seconds(features: np.ndarray, rounds: list[tuple[int, np.ndarray]]) -> float:
    earnest = Earnest(features, np.random.default_rng(0))
    for earlier in rounds[:-1]:
        earnest.remember(*earlier)
    # Earnest scores every name twice: once for the next round, and once for the lists.
    return seconds(earnest.choose, *rounds[-1]) + seconds(earnest.rank)


def measure() -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        ranker = Ranker(seed=0, settings=scratch_settings(folder))
        ours = {number: click_seconds(ranker, number) for number in ROUNDS}
        choices = ranker.choices
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    names, features = released_features()
    rows = {name: row for row, name in enumerate(names)}
    rounds = [(rows[choice.picked], np.array([rows[name] for name in choice.shown])) for choice in choices]
    return [
        {
            "feature": f"ranker click, round {number}",
            "interface": "Python",
            "size": len(names),
            "seconds": ours[number],
            "baseline": "Earnest's settings",
            "baseline_seconds": earnest_seconds(features, rounds[:number]),
            "peak_mb": peak_mb,
        }
        for number in ROUNDS
    ]


if __name__ == "__main__":
    print(markdown_table(pl.DataFrame(measure())))

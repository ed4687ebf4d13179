"""Numbers for a Bangla name from outside its own list: what its words sound like, and whose names sound so."""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from nameatlas.models.bangla.sounds import bangla_sound, outline
from nameatlas.models.bangla.witnesses import CIRCLES

_PRIOR_WEIGHT = 0.3
# Each of these groups of circles teaches an n-gram model, which has an opinion on sounds that nobody bears.
_TEACHERS = (
    ("bangla_script", "bangladesh"),
    ("bangla_script", "bangladesh", "india", "indian_lists"),
    ("bangla_script", "bangladesh", "arabic"),
    ("indian_lists",),
    ("diaspora",),
)
_MOST_TAUGHT = 30_000


def pieces(word: str) -> list[str]:
    marked = f"^{word}$"
    return [marked[start : start + size] for size in range(1, 6) for start in range(len(marked) - size + 1)]


def word_clues(words: pl.Series, witnesses: pl.DataFrame) -> pl.DataFrame:
    """`word`, and log odds of male from each circle and each teacher, squashed so that no one of them decides."""
    sounds = words.unique().sort().to_frame("word").with_columns(sound=bangla_sound(pl.col("word")))
    sounds = sounds.with_columns(outline=outline(pl.col("sound")))
    for key in ("sound", "outline"):
        heard = witnesses.join(sounds, on=key, how="semi").group_by(key)
        odds = heard.agg(_log_odds(circle).alias(f"{circle}_{key}") for circle in CIRCLES)
        sounds = sounds.join(odds, on=key, how="left", maintain_order="left")
    clues = sounds.drop("sound", "outline").with_columns(**_taught(sounds["sound"], witnesses))
    # Rounded, because a sum in parallel differs from run to run in its last digits.
    return clues.with_columns((pl.exclude("word").fill_null(0) / 2).tanh().round(6))


def name_clues(names: pl.Series, by_word: pl.DataFrame) -> np.ndarray:
    """The clues of the first word and the mean of the others'. A lone word has its own columns: it must say it all."""
    words = names.str.split(" ").to_frame("word").with_row_index("row").explode("word", empty_as_null=False)
    clue = pl.exclude("row", "word")
    rows = (
        words.join(by_word, on="word", how="left", maintain_order="left")
        .group_by("row", maintain_order=True)
        .agg(
            clue.first(),
            clue.slice(1).mean().fill_null(0).name.suffix("_after"),
            (clue.first() * (pl.len() == 1)).name.suffix("_alone"),
        )
    )
    return rows.drop("row").to_numpy()


def _log_odds(circle: str) -> pl.Expr:
    men, women = ((pl.col(circle) * share).sum() for share in (pl.col("male_share"), 1 - pl.col("male_share")))
    return ((men + _PRIOR_WEIGHT) / (women + _PRIOR_WEIGHT)).log()


def _taught(sounds: pl.Series, witnesses: pl.DataFrame) -> dict[str, np.ndarray]:
    """Each teacher's log odds for `sounds`. Their lessons overlap, so the pieces are counted once for all."""
    lessons = {"+".join(circles): _lessons(witnesses, circles) for circles in _TEACHERS}
    counted = pl.concat([sounds, *(each["sound"] for each in lessons.values())]).unique().sort()
    counts = CountVectorizer(analyzer=pieces, binary=True).fit_transform(counted)

    def counts_of(some: pl.Series) -> sparse.csr_matrix:
        return counts[counted.search_sorted(some).to_numpy()]

    return {name: _learned(each, counts_of(each["sound"]), counts_of(sounds)) for name, each in lessons.items()}


def _lessons(witnesses: pl.DataFrame, circles: tuple[str, ...]) -> pl.DataFrame:
    weight = pl.col("weight")
    return (
        witnesses.select("sound", "male_share", weight=pl.sum_horizontal(circles))
        .filter(weight > 0)
        .group_by("sound")
        .agg(lean=((2 * pl.col("male_share") - 1) * weight).sum() / weight.sum(), weight=weight.sum().sqrt())
        .with_columns(pl.col("lean", "weight").round(5))
        .sort("weight", "sound", descending=True)
        .head(_MOST_TAUGHT)
    )


def _learned(lessons: pl.DataFrame, taught: sparse.csr_matrix, asked: sparse.csr_matrix) -> np.ndarray:
    male = (lessons["lean"] > 0).to_numpy()
    if len(set(male)) < 2:
        return np.zeros(asked.shape[0])
    repeated = taught.getnnz(axis=0) > 1
    model = LogisticRegression(C=0.1, solver="liblinear", dual=True, random_state=0)
    model.fit(taught[:, repeated], male, (lessons["weight"] * lessons["lean"].abs()).to_numpy())
    return model.decision_function(asked[:, repeated])

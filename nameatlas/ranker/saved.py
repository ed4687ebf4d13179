"""Writing every profile's ranking and model to files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from nameatlas.models.features.vectors import slices
from nameatlas.models.ranker.clicks import Choice, Clicks
from nameatlas.models.ranker.space import AXES_SAMPLE, NameSpace
from nameatlas.models.ranker.taste import Taste
from nameatlas.warehouse.files import fingerprint, replacing
from nameatlas.warehouse.tables.features import RANKINGS

_MODEL_FILES = "[0-9a-f]" * len(fingerprint("")) + ".json"


def save_rankings(features: pl.LazyFrame, profiles: Mapping[str, Sequence[Choice]], folder: Path) -> Path:
    space = NameSpace.build(features.head(AXES_SAMPLE).collect(), slices(features))
    tables = [pl.LazyFrame(schema=RANKINGS.schema)]
    outdated = set(folder.glob(_MODEL_FILES))  # of renamed and deleted profiles too
    for profile, choices in profiles.items():
        if (clicks := Clicks.of(choices, space)) is None:
            continue
        model_file = folder / f"{fingerprint(profile)}.json"  # a profile's name needn't be fit for a file's
        outdated.discard(model_file)
        taste = Taste.fit(space, clicks)
        with replacing(model_file) as draft:
            taste.save(draft, profile)
        ranked = taste.rank(np.arange(len(space))).table(space)
        tables.append(
            RANKINGS.conform(ranked.with_columns(profile=pl.lit(profile), model_file=pl.lit(model_file.name)))
        )
    path = folder / f"{RANKINGS.name}.parquet"
    with replacing(path) as draft:
        pl.concat(tables).sink_parquet(draft)
    for model_file in outdated:
        model_file.unlink()
    return path

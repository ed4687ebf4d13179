"""The character net on a grid of names by countries, beside `model.predict` on the cross product at batch 4,096.

    python benchmarks/grid.py [--names 50000]

It uses the net in NAMEATLAS_HOME, and fails if the two ways differ.
"""

import argparse
from typing import Any

import numpy as np
import polars as pl
from timing import call_cost, result_row

from nameatlas.models.maleness.character_net import CharacterNet
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.steps.work import markdown_table
from nameatlas.warehouse.tables.models import CHARACTER_NET, SPELLING_EXAMPLES


def measure(names: int = 50_000) -> list[dict[str, Any]]:
    store = Store(Settings.load().home)
    net = CharacterNet.load(store.folder(store.record(CHARACTER_NET.name)))
    spellings = store.scan(SPELLING_EXAMPLES).select("spelling").unique().collect().sample(names)
    codes = countries().select("country_code")
    # The baseline's inputs are encoded before its clock starts; ours are not.
    cross_product = net.inputs(spellings.join(codes, how="cross", maintain_order="left_right"))
    scores = {}
    ours = call_cost(lambda: scores.update(grid=net.grid(spellings["spelling"], codes["country_code"])), 3)
    keras = call_cost(lambda: scores.update(rows=net.model.predict(cross_product, batch_size=4096, verbose=0)), 1)
    np.testing.assert_allclose(scores["grid"].ravel(), scores["rows"].ravel(), atol=1e-4)
    return [result_row("name-by-country grid", "Python", names * codes.height, ours, "model.predict", keras)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=int, default=50_000)
    print(markdown_table(pl.DataFrame(measure(parser.parse_args().names))))

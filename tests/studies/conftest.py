import random
import shutil
from contextlib import nullcontext
from dataclasses import replace
from itertools import product

import polars as pl
import pytest

from nameatlas.models.studies.workers import workers
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.steps.store import Store


@pytest.fixture(scope="session")
def shared_workers():
    """Every study trains in one pool, since each new worker takes seconds to load TensorFlow."""
    with workers(2) as pool, pytest.MonkeyPatch.context() as patch:
        for study in ("bangla", "world"):
            patch.setattr(f"nameatlas.models.studies.{study}.workers", lambda *arguments: nullcontext(pool))
        yield


@pytest.fixture(scope="session")
def bangla_list():
    """As many invented names as the real list has, of each sex. Women's end in া and men's in ুল."""
    chance = random.Random(0)
    stems = chance.sample(["".join(parts) for parts in product("কগতদনবমরলস", "ািু", "কগতদনবমরল", "ািু", "কতনমরস")], 2030)
    rows = [(stem + "ুল", "M") for stem in stems[:1029]] + [(stem + "া", "F") for stem in stems[1029:]]
    chance.shuffle(rows)
    return pl.DataFrame(rows, ["name", "sex"], orient="row")


@pytest.fixture(scope="session")
def small_copy(small_release, tmp_path_factory):
    """Makes a private copy of the small world, with an empty mirror."""

    def copy():
        folder = tmp_path_factory.mktemp("studies")
        shutil.copytree(small_release.home, folder / "home", symlinks=True)
        (folder / "mirror").mkdir()
        return replace(small_release, home=folder / "home", mirror=folder / "mirror")

    return copy


@pytest.fixture(scope="session")
def run_step():
    """Runs one step of the real graph, and returns its record and its folder."""

    def run(settings, name):
        record, _ = graph(settings).steps[name].run(settings)
        return record, Store(settings.home).folder(record)

    return run

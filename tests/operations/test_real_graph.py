"""The real steps on the small world."""

import shutil
from graphlib import TopologicalSorter

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.mirror import small_settings

from nameatlas.pipelines.build import build
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.steps import expectations
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.predictions import PREDICTIONS


@pytest.fixture
def world(small_release, tmp_path):
    shutil.copytree(small_release.folder, tmp_path / "world", symlinks=True)
    return small_settings(tmp_path / "world")


def test_two_builds_from_the_same_inputs_agree(small_release, tmp_path, monkeypatch):
    """The second goes without Dagster's bookkeeping and Great Expectations, which take time and shape no row."""
    monkeypatch.setattr(expectations, "validate", lambda *arguments, **options: [])
    settings = small_settings(tmp_path)
    steps = {step.output.name: step for step in graph(settings).parts["predictions"]}
    inputs = {name: [each.name for each in step.upstream] for name, step in steps.items()}
    for name in TopologicalSorter(inputs).static_order():
        steps[name].run(settings)
    first, second = (Store(each.home).scan(PREDICTIONS) for each in (small_release, settings))
    assert_frame_equal(first, second, rel_tol=0, abs_tol=1e-6)


def test_an_unchanged_build_builds_nothing(small_release):
    outcome = build(small_release, ["predictions"])
    assert outcome.of_kind("built", "failed") == []


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda rows: rows.clear(), "no rows|empty|row count"),
        (lambda rows: rows.rename({"sex": "s"}), "sex"),
        (lambda rows: rows.with_columns(pl.col("sex").replace({"M": "F", "F": "M"})), "swapped"),
    ],
    ids=["empty", "renamed column", "swapped sexes"],
)
def test_a_bad_source_is_named_and_the_release_is_untouched(world, damage, cause):
    before, file = file_sha256(world.release), world.folder / "fr_births.csv"
    damage(pl.read_csv(file)).write_csv(file)
    with pytest.raises(NameAtlasError, match=cause) as raised:
        build(world, ["predictions"]).raise_on_failure()
    assert "fr_births" in str(raised.value)
    assert file_sha256(world.release) == before

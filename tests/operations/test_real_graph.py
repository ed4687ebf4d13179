"""The real steps on the small world."""

import shutil

import polars as pl
import pytest
from support.mirror import small_settings

from nameatlas.pipelines.build import build
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.errors import NameAtlasError


@pytest.fixture
def world(small_release, tmp_path):
    shutil.copytree(small_release.folder, tmp_path / "world", symlinks=True)
    return small_settings(tmp_path / "world")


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
def test_a_bad_source_is_refused_by_name(world, damage, cause):
    file = world.folder / "fr_births.csv"
    damage(pl.read_csv(file)).write_csv(file)
    with pytest.raises(NameAtlasError, match=cause) as raised:
        graph(world).steps["raw_fr_births"].run(world)[0].require_passed()
    assert "fr_births" in str(raised.value)

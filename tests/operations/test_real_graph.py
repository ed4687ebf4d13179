"""The real steps on the small world."""

import shutil

import polars as pl
import pytest
from support.mirror import small_settings
from support.toy_runs import assert_same_predictions

from nameatlas.pipelines.build import build
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256


@pytest.fixture
def world(small_release, tmp_path):
    shutil.copytree(small_release.folder, tmp_path / "world", symlinks=True)
    return small_settings(tmp_path / "world")


def test_two_builds_from_the_same_inputs_agree(small_release, tmp_path):
    settings = small_settings(tmp_path)
    build(settings, ["predictions"]).raise_on_failure()
    assert_same_predictions(settings, small_release)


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

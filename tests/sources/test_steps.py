import gzip
import os
import pickle
from dataclasses import asdict, replace
from pathlib import Path

import polars as pl
import pytest
from support.mirror import SOURCES as SMALL_SOURCES
from support.mirror import small_environment, small_settings
from support.source_rows import raw_rows

from nameatlas.assets.sources import source_steps
from nameatlas.warehouse.errors import ExcludedInputError, MissingInputError, NameAtlasError
from nameatlas.warehouse.files import write_json
from nameatlas.warehouse.releases.archive import MANIFEST, Archive
from nameatlas.warehouse.releases.manifest import Manifest, ReleasedPart
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue
from nameatlas.warehouse.sources.readers.names_dataset import read_countries, read_shares
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.raw import SOURCES


def build(settings):
    """The names of the steps that were computed anew, and the `sources` table by id."""
    results = [step.run(settings) for step in source_steps(settings)]
    assert not [record.failures for record, _ in results if record.failures]
    listed = Store(settings.home).scan(SOURCES).collect().rows_by_key("source_id", named=True, unique=True)
    return {record.name for record, reused in results if not reused and not record.absent}, listed


def test_sources_says_what_was_loaded_and_why_the_rest_was_not(tmp_path):
    computed, listed = build(small_settings(tmp_path))
    assert computed == {"sources", *(f"raw_{source_id}" for source_id in SMALL_SOURCES)}
    labels = listed["india_labels"]
    assert (labels["status"], labels["kind"], labels["country_code"], labels["row_count"]) == (
        "loaded",
        "label",
        "IN",
        1200,
    )
    assert listed["us_births"]["suppression_floor"] == 5
    assert (listed["us_ssa"]["status"], listed["us_ssa"]["note"]) == ("missing", "it is not in the mirror")
    assert listed["names_dataset"]["status"] == listed["cn_chinesenames"]["status"] == "excluded"


def test_only_a_changed_file_or_entry_is_read_again(tmp_path):
    settings = small_settings(tmp_path)
    _, before = build(settings)
    assert build(settings)[0] == set()
    with (tmp_path / "india_labels.csv").open("a") as file:
        file.write("\n")
    computed, after = build(settings)
    assert computed == {"raw_india_labels", "sources"}
    assert after["india_labels"]["sha256"] != before["india_labels"]["sha256"]
    del settings.sources["fr_births"]["kind"]
    settings.sources["fr_births"]["country"] = "BE"
    computed, after = build(settings)
    assert computed == {"raw_fr_births", "sources"}
    assert after["fr_births"]["kind"] == "births"


def test_a_source_of_the_current_release_leaves_only_by_exclusion(settings, put):
    file = put("wgnd2", "a.csv", "name,gender\nida,F\n")
    step = next(step for step in source_steps(settings) if step.output.name == "raw_wgnd2")
    part = ReleasedPart([], {"raw_wgnd2": step.run(settings)[0]}, {}, {})
    write_json(Archive(settings.home).folder(1) / MANIFEST, asdict(Manifest(1, "", "", None, "", "", {"all": part})))
    file.unlink()
    with pytest.raises(NameAtlasError, match=r"raw_wgnd2 is in the current release.*NAMEATLAS_EXCLUDE=wgnd2"):
        step.run(settings)
    with pytest.raises(ExcludedInputError):
        raw_rows(replace(settings, exclude=("wgnd2",)), "wgnd2")
    with pytest.raises(MissingInputError):
        raw_rows(settings, "us_ssa")


def test_names_dataset_gives_shares_and_countries(tmp_path):
    entries = {
        "Nan": {"gender": {"F": 0.75, "M": 0.25}, "country": {"NA": 0.6, "US": 0.4}, "rank": {"NA": 3}},
        "Xo": {"gender": {}, "country": {}, "rank": {}},
    }
    (path := tmp_path / "names.pkl.gz").write_bytes(gzip.compress(pickle.dumps(entries)))
    assert read_shares(path, None).rows() == [("Nan", "F", 0.75), ("Nan", "M", 0.25)]
    assert read_countries(path).rows() == [("Nan", "NA", 0.6, 3), ("Nan", "US", 0.4, None)]


def test_the_small_world_is_the_same_through_its_settings_file(tmp_path, monkeypatch):
    for name, value in small_environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    assert Settings.load() == small_settings(tmp_path)


@pytest.mark.real_data
def test_every_mirrored_source_reads_to_its_known_size(settings):
    mirror = Path(os.environ["NAMEATLAS_TEST_DATA"]) / "raw"
    real = replace(settings, mirror=mirror, include=("cn_chinesenames",))
    known = [source for source in catalogue(real) if source.files and source.files[0].sha256]
    assert len(known) >= 33
    for source in known:
        rows = raw_rows(real, source.id)
        assert rows.height == sum(file.rows for file in source.files), source.id
        if source.reader != "family_names":
            assert 0.25 < rows.select((pl.col("sex") == "M").mean()).item() < 0.75, source.id


@pytest.mark.real_data
def test_real_wgnd_rows_are_read_in_four_layouts(settings, put):
    samples = sorted((Path(os.environ["NAMEATLAS_TEST_DATA"]) / "wgnd_layouts").iterdir())
    assert len(samples) == 4
    for sample in samples:
        copy = put("wgnd2", sample.name, sample.read_bytes())
        rows = raw_rows(settings, "wgnd2")
        assert rows.height >= len(sample.read_bytes().splitlines()) - 1
        assert rows["country"].str.contains("^[A-Z]{2}$").all()
        copy.unlink()

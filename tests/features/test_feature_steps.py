from dataclasses import replace

import numpy as np
import pytest
from support.feature_world import NAMES, male_share, run_steps, write_inputs, write_model

from nameatlas.models.embedding.onnx_engine import OnnxEngine
from nameatlas.models.features import vectors
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.features import COUNTRIES, NAME_FEATURES, NAME_MAP


@pytest.fixture
def settings(tmp_path):
    settings = Settings.load(embedding_model=write_model(tmp_path / "model"), feature_names=100)
    write_inputs(settings, NAMES[:150])
    return settings


def newly_embedded(records):
    return sum(record.metadata.get("newly_embedded", 0) for record in records.values())


def test_the_country_order_is_alphabetical():
    assert list(COUNTRIES) == sorted(set(COUNTRIES))
    assert len(COUNTRIES) == 105


def test_features_are_the_shares_then_the_embedding_across_slices_and_shards(settings, monkeypatch):
    monkeypatch.setattr(vectors, "SLICE_ROWS", 7)
    records = run_steps(settings)
    assert not [failure for record in records.values() for failure in record.failures]
    table = Store(settings.home).scan(NAME_FEATURES).collect()
    features = table["features"].to_numpy()
    assert table["name"].to_list() == NAMES[:100]
    assert features.shape == (100, 107 + 16)
    assert features[:, 0].tolist() == [male_share(name) for name in NAMES[:100]]
    assert features[:, 2 + COUNTRIES.index("US")] == pytest.approx(0.1)
    engine = OnnxEngine(settings.folder / settings.embedding_model)
    one_by_one = np.concatenate([engine.embed([f"name: {name.lower()}"]) for name in NAMES[:100]])
    assert features[:, 107:] == pytest.approx(one_by_one, abs=1e-6)


def test_a_rebuild_embeds_only_new_names_and_new_weights_embed_all(settings, tmp_path):
    last_shard = "name_embeddings_shard_3"
    assert newly_embedded(run_steps(settings, last_shard)) == 100
    assert newly_embedded(run_steps(replace(settings, full=True), last_shard)) == 50
    write_model(tmp_path / "model", seed=1)
    assert newly_embedded(run_steps(settings, last_shard)) == 100


def test_a_damaged_part_of_the_cache_is_embedded_again(settings):
    first = run_steps(settings, "name_embeddings_shard_0")["name_embeddings_shard_0"]
    (part,) = settings.home.glob("embeddings/*/*.parquet")
    part.write_bytes(part.read_bytes()[:-20])
    (Store(settings.home).folder(first) / "embeddings.parquet").unlink()
    again = run_steps(settings, "name_embeddings_shard_0")["name_embeddings_shard_0"]
    assert again.metadata["newly_embedded"] == first.metadata["newly_embedded"] > 0
    assert again.files == first.files


@pytest.mark.parametrize(
    ("flaw", "message"),
    [
        ({"letters": "name:"}, "a different embedding for each name"),
        ({"poisoned": "k"}, "only finite values in embedding: offending names: .* such as K"),
    ],
)
def test_unsound_embeddings_block_the_features(settings, tmp_path, flaw, message):
    write_model(tmp_path / "model", **flaw)
    with pytest.raises(NameAtlasError, match=message):
        run_steps(settings)
    assert Store(settings.home).record("name_features") is None


def test_names_that_differ_only_in_accents_may_share_a_vector(settings):
    names = ["Leo", "Bada", "Léo"]
    label = {"source_id": "list", "kind": "label", "origin": "list", "male_share": 1}
    write_inputs(settings, names, [label | {"name_key": name.lower()} for name in names])
    assert not run_steps(settings)["name_features"].failures
    assert set(Store(settings.home).scan(NAME_FEATURES).collect()["name"]) == set(names)


def test_a_missing_model_leaves_out_only_what_needs_it(settings, tmp_path):
    (tmp_path / "model" / "tokenizer.json").unlink()
    records = run_steps(settings, "name_map")
    assert [name for name, record in records.items() if not record.absent] == ["name_prevalence"]
    assert "has no tokenizer.json" in records["name_map"].absent
    with pytest.raises(NameAtlasError, match="strict"):
        run_steps(replace(settings, strict=True))


def test_a_model_that_is_neither_folder_nor_hub_id_is_named(settings):
    records = run_steps(replace(settings, embedding_model="/no/such/folder"), "embedding_model")
    assert "/no/such/folder is not a folder" in records["embedding_model"].absent


def test_a_broken_model_file_gets_a_clear_error(settings, tmp_path):
    (tmp_path / "model" / "onnx" / "model.onnx").write_text("not a model")
    with pytest.raises(NameAtlasError, match="can't load the embedding model"):
        run_steps(settings)


@pytest.mark.parametrize("count", [1, 12])
def test_a_handful_of_names_still_builds(settings, count):
    records = run_steps(replace(settings, feature_names=count), "name_map")
    assert not records["name_map"].failures
    assert Store(settings.home).scan(NAME_MAP).collect()["name"].to_list() == NAMES[:count]

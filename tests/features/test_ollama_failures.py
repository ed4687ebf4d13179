from dataclasses import replace

import pytest
from support.feature_world import NAMES, run_steps, write_inputs
from support.ollama_mock import mock_ollama

from nameatlas.models.embedding import embed
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings

LAST_SHARD = "name_embeddings_shard_3"
TEXTS = sorted(["name: ada", *(f"name: {name.lower()}" for name in NAMES[:100])])  # Ada shows the model's width


def settings_for(server):
    settings = Settings.load(
        embedding_engine="ollama", embedding_model="tiny", ollama_url=server.url, feature_names=100
    )
    write_inputs(settings, NAMES[:120])
    return settings


@pytest.fixture
def server():
    with mock_ollama() as running:
        yield running


def test_one_failing_name_is_named_and_costs_no_other(server):
    settings, culprit = settings_for(server), f"name: {NAMES[7].lower()}"
    server.fails_on = culprit.__eq__
    with pytest.raises(NameAtlasError, match=f"failed on '{culprit}': unsupported value"):
        run_steps(settings)
    server.fails_on = lambda text: False
    run_steps(settings, LAST_SHARD)
    assert sorted(server.embedded) == TEXTS


def test_a_server_that_fails_on_everything_is_given_up_on(server):
    settings = settings_for(server)
    server.fails_on = "name: ada".__ne__
    with pytest.raises(NameAtlasError, match="failed on") as failure:
        run_steps(settings)
    assert str(failure.value).count("name: ") == embed.MOST_REJECTED


def test_a_run_cut_short_resumes_where_it_stopped(server, monkeypatch):
    monkeypatch.setattr(embed, "PART_SIZE", 5)
    settings = settings_for(server)
    server.hangs_up_after = 12
    with pytest.raises(NameAtlasError, match="stopped answering"):
        run_steps(settings)
    server.hangs_up_after = float("inf")
    run_steps(settings, LAST_SHARD)
    assert sorted(server.embedded) == TEXTS


def test_with_the_server_down_cached_names_serve_and_new_ones_fail_clearly():
    with mock_ollama() as server:
        settings = settings_for(server)
        run_steps(settings, LAST_SHARD)
    assert not run_steps(replace(settings, feature_names=60))["name_features"].absent
    with pytest.raises(NameAtlasError, match="new names to embed, but no Ollama server answers"):
        run_steps(replace(settings, full=True))


def test_a_missing_model_is_not_replaced_by_the_one_that_is_there(server):
    records = run_steps(replace(settings_for(server), embedding_model=None))
    assert "ollama pull nomic-embed-text" in records["name_features"].absent
    assert server.embedded == []


def test_the_default_model_must_be_768_wide(server):
    server.model = "nomic-embed-text"
    with pytest.raises(NameAtlasError, match="width 8, not 768"):
        run_steps(replace(settings_for(server), embedding_model=None))


def test_new_weights_under_the_same_name_are_embedded_afresh(server):
    settings = settings_for(server)
    run_steps(settings, LAST_SHARD)
    server.digest = "def"
    run_steps(settings, LAST_SHARD)
    assert sorted(server.embedded) == sorted(TEXTS * 2)

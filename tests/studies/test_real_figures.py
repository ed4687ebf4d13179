import os
from pathlib import Path

import pytest

from nameatlas.scoring.one_name import lookup
from nameatlas.warehouse.connection import connect

pytestmark = pytest.mark.real_data

PAPER_NETS = {"lstm", "bilstm", "stacked_lstm", "conv1d", "conv1d_bilstm"}


@pytest.fixture(scope="module")
def connection():
    with connect(Path(os.environ["NAMEATLAS_TEST_HOME"]) / "nameatlas.duckdb") as opened:
        yield opened


def by_model(connection, **where):
    return dict(connection.table("model_metrics").pl().filter(**where).select("model", "value").rows())


def test_ours_beats_a_well_trained_published_lstm(connection):
    errors = by_model(connection, dataset="world", split="test", metric="mse")
    assert errors["published_lstm"] <= 0.6 * errors["average_score"]
    assert errors["nameatlas"] <= 0.72 * errors["published_lstm"]
    assert errors["nameatlas_same_rows"] < errors["published_lstm"]


def test_the_best_of_the_papers_nets_is_reproduced(connection):
    accuracy = by_model(connection, dataset="bangla", split="test", metric="accuracy")
    assert max(accuracy[net] for net in PAPER_NETS) >= 0.88


def test_our_bangla_model_matches_the_papers_best_on_its_own_split(connection):
    assert by_model(connection, dataset="bangla", split="test", metric="accuracy")["nameatlas"] >= 0.92


def test_the_released_weights_score_unseen_names(connection):
    assert by_model(connection, dataset="unknown_names", metric="accuracy")["released_weights"] >= 0.87
    assert by_model(connection, dataset="bangla", split="cv", metric="accuracy")["released_weights"] >= 0.9


def test_the_other_sources_help_the_bangla_model(connection):
    losses = by_model(connection, dataset="bangla", split="cv", metric="loss")
    assert losses["nameatlas"] < losses["nameatlas_list_only"]


def test_unknown_bangla_names_are_scored_by_the_distilled_weights(connection):
    man, woman = (lookup(connection, name, "BD") for name in ("তাহফিজুল", "তাহফিজা"))
    assert man["basis"] == woman["basis"] == "model"
    assert man["maleness"] > 0.8 > 0.2 > woman["maleness"]

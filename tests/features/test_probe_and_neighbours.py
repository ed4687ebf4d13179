import os
import subprocess
import sys

import duckdb
import numpy as np
import polars as pl
import pytest
from support.feature_world import NAMES, feature_table, write_release

import nameatlas
from nameatlas.models.features.maleness_probe import fit_probe
from nameatlas.warehouse.settings import Settings


def probe_accuracy(table, features):
    model, metrics = fit_probe(table.with_columns(features=features), seed=0)
    assert model.n_features_in_ == features.shape[1] - 2
    return metrics.filter(model="embedding_xgboost", metric="accuracy")["value"].item()


def test_the_probe_finds_sex_in_the_embedding_and_never_reads_the_answer():
    table = feature_table().filter(~pl.col("name").str.ends_with("y"))
    features = table["features"].to_numpy().copy()
    assert probe_accuracy(table, features) < 0.6
    features[:, -1] += features[:, 0]
    assert probe_accuracy(table, features) > 0.9


def test_similar_names_are_the_nearest_by_cosine(released):
    features = feature_table()["features"].to_numpy()
    cosines = features @ features[5] / np.linalg.norm(features, axis=1) / np.linalg.norm(features[5])
    nearest = np.argsort(-cosines)[1:11]
    connection = nameatlas.connect()
    found = connection.execute("FROM similar_names(?)", [f" {NAMES[5].upper()} "]).fetchall()
    assert found == [(NAMES[row], pytest.approx(cosines[row], abs=1e-5)) for row in nearest]
    assert connection.execute("FROM similar_names(?, 3)", [NAMES[5]]).fetchall() == found[:3]
    assert connection.execute("FROM similar_names('Nobody')").fetchall() == []


def test_similar_names_takes_the_spelling_asked_for_or_else_the_commonest_with_its_letters():
    write_release(Settings.load(), names=["Léo", "Lèo", "Lou-Anne", "Kalo"])
    connection = nameatlas.connect()
    for typed, meant in {"leo": "Léo", "lèo": "Lèo", "Louanne": "Lou-Anne"}.items():
        found = {name for name, _ in connection.execute("FROM similar_names(?)", [typed]).fetchall()}
        assert {"Léo", "Lèo", "Lou-Anne", "Kalo"} - found == {meant}


def test_similar_names_ignores_the_callers_own_tables_and_columns(released):
    connection = duckdb.connect(config={"memory_limit": "500MB", "temp_directory": ""})  # too little for all pairs
    connection.execute(f"ATTACH '{released.release}' AS atlas (READ_ONLY); SET search_path = 'memory,atlas'")
    connection.execute("CREATE TABLE name_features AS SELECT ? AS name, 1 AS features", [NAMES[5]])
    found = connection.sql("SELECT near.name FROM name_features, similar_names(name_features.name, 3) AS near")
    expected = nameatlas.connect().execute("SELECT name FROM similar_names(?, 3)", [NAMES[5]])
    assert sorted(found.fetchall()) == sorted(expected.fetchall())


def test_the_map_keeps_unlike_names_apart(tmp_path):
    names = [name for name in NAMES if name[:2] in ("Ba", "Ko") and name.endswith("o")]
    np.save(tmp_path / "features.npy", feature_table(names)["features"].to_numpy())
    script = (
        "import numpy as np; from nameatlas.models.features.name_map import map_positions;"
        "np.save('map.npy', map_positions(np.load('features.npy'), 0))"
    )
    # On so few names UMAP runs faster as plain Python than it compiles.
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True
    )
    places = np.load(tmp_path / "map.npy")
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert [names[row][0] for row in nearest] == [name[0] for name in names]

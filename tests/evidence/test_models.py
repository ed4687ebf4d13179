import numpy as np
import polars as pl
import pytest

from nameatlas.assets import model_checks
from nameatlas.models.maleness.character_net import CharacterNet
from nameatlas.models.maleness.ngram_counts import world_log_odds
from nameatlas.models.metrics import calibration_curve, calibration_error, metric_rows
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.steps.work import Work
from nameatlas.warehouse.tables.evidence import NAMES, TARGETS
from nameatlas.warehouse.tables.models import CHARACTER_NET
from nameatlas.warehouse.tables.predictions import PREDICTIONS
from nameatlas.warehouse.tables.spellings import STRAY_SPELLINGS


@pytest.fixture(scope="module")
def store(small_release):
    return Store(small_release.home)


def test_the_grid_equals_keras_on_the_cross_product(store):
    net = CharacterNet.load(store.folder(store.record(CHARACTER_NET.name)))
    names = pl.DataFrame({"spelling": ["quixus", "quixelle", "민준", "a" * 40]})
    codes = pl.DataFrame({"country_code": ["US", "IT", "TV", None]})
    pairs = names.join(codes, how="cross", maintain_order="left_right")
    expected = net.model.predict(net.inputs(pairs), verbose=0).ravel()
    grid = net.grid(names["spelling"], codes["country_code"])
    np.testing.assert_allclose(grid.ravel(), expected, atol=1e-4)
    np.testing.assert_allclose(net.score(pairs), expected, atol=1e-4)
    assert (grid[0] > 1).all() and (grid[1] < -1).all()


def test_ngrams_counted_in_python_are_those_of_the_macro():
    spellings = pl.Series(["a", "al", "anna", "anna maria", "abababab", "анна", "민준", "li 伟", ""])
    with engine() as connection:
        connection.register("spelt", spellings.to_frame("spelling").with_columns(culture=pl.lit(None, pl.String)))
        features = connection.sql("SELECT DISTINCT unnest(_na_world_features(spelling)) AS feature FROM spelt").pl()
        weights = features.with_columns(weight=np.random.default_rng(0).normal(size=features.height).round(4))
        connection.register("weights", weights)
        expected = dict(
            connection.sql("SELECT spelling, log_odds FROM _na_spelling_odds('spelt', 'weights')").fetchall()
        )
    assert world_log_odds(spellings, weights).tolist() == [expected[each] for each in spellings]


def test_the_commonest_names_are_in_every_country(store, small_release):
    countries = store.scan(PREDICTIONS).group_by("name_key").agg(pl.col("country_code").count()).collect()
    everywhere = countries.filter(pl.col("country_code") == 250)["name_key"]
    assert len(everywhere) == small_release.grid_names
    assert "bramor" in everywhere


def test_the_count_is_of_the_place_that_the_basis_names(store):
    rows = store.scan(PREDICTIONS).collect().join(store.scan(TARGETS).collect(), on=PREDICTIONS.key, how="left")
    worldwide = rows.filter(pl.col("country_code").is_null()).select("name_key", everywhere="evidence_count")
    rows = rows.join(worldwide, on="name_key")
    only_labels = rows.filter(pl.col("everywhere") > 0, country_code="IN", basis="country")
    assert set(only_labels["evidence_count"]) == {0}
    counted, unplaced = rows.filter(basis="country"), rows.filter(basis="world")
    assert (counted["evidence_count"] == counted["people"]).all()
    assert (unplaced["evidence_count"] == unplaced["everywhere"]).all()


@pytest.mark.parametrize(("rows", "blocks"), [(5000, True), (50, False)])
def test_a_model_no_better_than_chance_is_blocked_if_the_test_is_large_enough(small_release, tmp_path, rows, blocks):
    work = Work(small_release, CHARACTER_NET, tmp_path, {}, print)
    work.save_metrics(metric_rows("net", "spellings", "test", {"accuracy": 0.5, "rows": rows}))
    [finding] = model_checks.meets_quality_floors(work)
    assert (finding.success, finding.blocks) == (False, blocks)


def test_incomplete_and_inverted_predictions_fail_their_checks(small_release, store, tmp_path):
    inputs = {table.name: store.record(table.name) for table in (NAMES, STRAY_SPELLINGS, TARGETS)}
    work = Work(small_release, PREDICTIONS, tmp_path, inputs, print)
    spoiled = store.scan(PREDICTIONS).filter(pl.col("name_key") != "bramor")
    spoiled.with_columns(maleness=1 - pl.col("maleness")).sink_parquet(work.path(PREDICTIONS))
    assert all(finding.blocks and "bramor" in finding.detail for finding in model_checks.answers_every_name(work))
    assert model_checks.follows_large_counts(work)[0].blocks


def test_calibration_error_is_the_weighted_gap():
    curve = calibration_curve(np.array([1, 0, 0, 0]), np.array([0.95, 0.95, 0.05, 0.05]), np.array([1, 1, 3, 3]))
    assert calibration_error(curve) == pytest.approx(0.25 * 0.45 + 0.75 * 0.05)

import keras
import numpy as np
import polars as pl
import pytest
from keras import layers

from nameatlas.models.bangla.labelled import labelled_names
from nameatlas.models.plots.leaderboard import bangla_board
from nameatlas.models.studies import bangla_nets, country_lstm
from nameatlas.models.studies.bangla import reproduce_paper
from nameatlas.models.studies.workers import workers


def test_the_country_lstm_is_the_published_one_hot_net():
    keras.utils.set_random_seed(0)
    ours = country_lstm.architecture(alphabet_size=40, country_count=5)
    characters, country = keras.Input((30,), dtype="int32"), keras.Input((), dtype="int32")
    state = layers.LSTM(16, activation="relu")(keras.ops.one_hot(characters, 40))
    joined = layers.Concatenate()([state, keras.ops.one_hot(country, 5)])
    published = keras.Model([characters, country], layers.Dense(1, "sigmoid")(layers.Dense(8, "relu")(joined)))
    published.set_weights([weight.numpy() for weight in ours.trainable_weights])

    chance = np.random.default_rng(0)
    inputs = [chance.integers(0, 40, (50, 30)), chance.integers(0, 5, 50)]
    assert np.std(ours(inputs)) > 0.001
    np.testing.assert_allclose(ours(inputs), published(inputs), atol=1e-6)


@pytest.mark.parametrize(
    ("net", "widths"),
    [
        ("lstm", [64, 64, 256, 1]),
        ("bilstm", [64, 64, 128, 1]),
        ("stacked_lstm", [64, 32, 64, 256, 1]),
        ("conv1d", [64, 16, 32, 64, 256, 1]),
        ("conv1d_bilstm", [64, 16, 32, 64, 64, 128, 256, 128, 1]),
    ],
)
def test_the_bangla_nets_have_the_papers_layers(net, widths):
    model = bangla_nets.architecture(net, alphabet_size=60)
    assert model.input_shape == (None, 29)
    assert [layer.output.shape[-1] for layer in model.layers if layer.weights] == widths
    assert model.layers[-2].rate == 0.4


def test_a_seed_fixes_the_scores_whatever_the_worker_did_before(bangla_list):
    rows = labelled_names(bangla_list.head(256), seed=0)
    rows = rows.with_columns(source_maleness="male", country_code=pl.lit("BD"))
    jobs = [
        *((bangla_nets.train_and_score, "conv1d", rows, rows, {"all": rows}, 1, seed) for seed in (0, 1)),
        (country_lstm.train_and_score, rows, rows, {"all": rows}, 1, 0),
    ]
    with workers(1) as pool:
        first, other_seed, lstm, first_again, lstm_again = (
            pool.submit(*job).result()[1]["all"] for job in (*jobs, *jobs[::2])
        )
    assert np.array_equal(first, first_again)
    assert np.array_equal(lstm, lstm_again)
    assert not np.array_equal(first, other_seed)


def test_the_full_study_scores_each_net_on_every_split_and_over_the_folds(bangla_list, shared_workers):
    # One net and three folds, since every fit takes seconds to compile.
    nets = ["conv1d"]
    labelled = labelled_names(bangla_list.head(900), seed=0).with_columns(pl.col("fold") % 3)
    metrics, curves = reproduce_paper(labelled, seed=0, full=True, nets=nets, epochs=5)

    accuracy = metrics.filter(metric="accuracy").pivot("split", index="model", values="value")
    assert accuracy["model"].to_list() == nets
    assert accuracy.columns == ["model", "train", "validation", "test", "cv"]
    assert accuracy.filter(model="conv1d")["test"].item() > 0.9
    assert dict(curves.group_by("model").len().rows()) == dict.fromkeys(nets, 5)
    row = next(row for row in bangla_board(metrics).rows if row[0] == "conv1d")
    assert "[" in row[1]
    assert row[4].endswith("(0.9216)")

"""The country LSTM of Seshadri's "Modeling the perceived gender of names"."""

from collections.abc import Mapping

import keras
import numpy as np
import polars as pl
from keras import layers

from nameatlas.models.encoding import Alphabet
from nameatlas.models.training import fit

LENGTH = 30
_UNITS = 16
_GATES = 4
_PATIENCE = 3
_LEAST_USES = 20  # a rarer character is read as unknown


def architecture(alphabet_size: int, country_count: int) -> keras.Model:
    """A one-hot character times the LSTM's kernel is one row of it, so the rows are kept in an embedding.

    That is the same function with the same weights to learn, at a cost that can bear thousands of Han characters.
    """
    characters, country = keras.Input((LENGTH,), dtype="int32"), keras.Input((), dtype="int32")
    kernel_rows = layers.Embedding(alphabet_size, _GATES * _UNITS, "glorot_uniform", name="kernel_rows")
    lstm = layers.LSTM(_UNITS, activation="relu", kernel_initializer="identity", name="lstm")
    joined = layers.Concatenate()([lstm(kernel_rows(characters)), keras.ops.one_hot(country, country_count)])
    lstm.cell.kernel.trainable = False
    return keras.Model([characters, country], layers.Dense(1, "sigmoid")(layers.Dense(8, "relu")(joined)))


def train_and_score(
    train: pl.DataFrame, validation: pl.DataFrame, scored: Mapping[str, pl.DataFrame], epochs: int, seed: int
) -> tuple[pl.DataFrame, dict[str, np.ndarray]]:
    """The learning curves, and the maleness of each row of each frame in `scored`."""
    keras.utils.set_random_seed(seed)
    alphabet = Alphabet.of(train["name_key"], least_uses=_LEAST_USES)
    codes = train["country_code"].fill_null("").unique().sort()

    def inputs(rows: pl.DataFrame) -> list[np.ndarray]:
        # A country without training rows gets no id, which is one-hot as all zeros.
        country = rows["country_code"].fill_null("").replace_strict(codes, range(len(codes)), default=-1)
        return [alphabet.encode(rows["name_key"], LENGTH), country.to_numpy().astype(np.int32)]

    model = architecture(alphabet.size, len(codes))
    # A relu state is unbounded, and one steep batch can throw the weights far enough to overflow it.
    model.compile(keras.optimizers.Adam(global_clipnorm=1.0), "mse", jit_compile=True, steps_per_execution=128)
    examples = [(inputs(rows), rows["source_maleness"].to_numpy()) for rows in (train, validation)]
    curves = fit(model, examples[0], examples[1], epochs=epochs, batch_size=32, patience=_PATIENCE)
    return curves, {
        name: model.predict(inputs(rows), batch_size=4096, verbose=0)[:, 0].astype(np.float64)
        for name, rows in scored.items()
    }

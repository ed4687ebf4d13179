"""The five nets of Kabir et al., "Gender Recognition of Bangla Names Using Deep Learning Approaches"."""

from collections.abc import Callable, Mapping

import keras
import numpy as np
import polars as pl
from keras import layers

from nameatlas.models.encoding import Alphabet
from nameatlas.models.training import fit

LENGTH = 29
_BATCH_SIZE = 32
_PATIENCE = 10


def _convolutions() -> list[keras.Layer]:
    first, second, third = (layers.Conv1D(filters, 3, activation="relu") for filters in (16, 32, 64))
    return [first, layers.MaxPooling1D(2), second, layers.MaxPooling1D(2), third]


def _bilstm(width: int, **options: bool) -> keras.Layer:
    """`width` is both directions together, as in the authors' notebook."""
    return layers.Bidirectional(layers.LSTM(width // 2, **options))


def _stacked_bilstm() -> list[keras.Layer]:
    # Three steps are left after the convolutions: too few to be worth a loop.
    return [_bilstm(width, return_sequences=width < 256, unroll=True) for width in (64, 128, 256)]


# The layers after the embedding, and the width of the dense layer.
NETS: dict[str, tuple[Callable[[], list[keras.Layer]], int]] = {
    "lstm": (lambda: [layers.LSTM(64)], 256),
    "bilstm": (lambda: [_bilstm(64)], 128),
    "stacked_lstm": (lambda: [layers.LSTM(32, return_sequences=True), layers.LSTM(64)], 256),
    "conv1d": (lambda: [*_convolutions(), layers.Flatten()], 256),
    "conv1d_bilstm": (lambda: [*_convolutions(), *_stacked_bilstm()], 128),
}


def architecture(net: str, alphabet_size: int) -> keras.Model:
    body, width = NETS[net]
    head = [layers.Dense(width, "relu"), layers.Dropout(0.4), layers.Dense(1, "sigmoid")]
    return keras.Sequential(
        [keras.Input((LENGTH,), dtype="int32"), layers.Embedding(alphabet_size, 64), *body(), *head]
    )


def train_and_score(
    net: str, train: pl.DataFrame, validation: pl.DataFrame, scored: Mapping[str, pl.DataFrame], epochs: int, seed: int
) -> tuple[pl.DataFrame, dict[str, np.ndarray]]:
    """The learning curves, and the maleness of each row of each frame in `scored`. The net's own output is female."""
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
    alphabet = Alphabet.of(train["name_key"])
    model = architecture(net, alphabet.size)
    model.compile("adam", "binary_crossentropy", metrics=["accuracy"], jit_compile=False, steps_per_execution=64)
    examples = [
        (alphabet.encode(rows["name_key"], LENGTH), 1 - rows["male"].to_numpy()) for rows in (train, validation)
    ]
    slowing = keras.callbacks.ReduceLROnPlateau(factor=0.5, patience=_PATIENCE // 2)
    curves = fit(
        model, examples[0], examples[1], epochs=epochs, batch_size=_BATCH_SIZE, patience=_PATIENCE, callbacks=[slowing]
    )
    female = {name: model(alphabet.encode(rows["name_key"], LENGTH), training=False) for name, rows in scored.items()}
    return curves, {name: 1 - np.asarray(scores, np.float64)[:, 0] for name, scores in female.items()}

"""Keras training that gives the same weights for the same seed."""

from collections.abc import Sequence
from typing import Any

import keras
import polars as pl
import tensorflow as tf


def seed_keras(seed: int) -> None:
    """Call before building a model: its layers draw their first weights as they are made."""
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()


def fit(
    model: keras.Model,
    train: tuple[Any, ...],
    validation: tuple[Any, ...] | None,
    *,
    epochs: int,
    batch_size: int,
    patience: int | None = None,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> pl.DataFrame:
    """Fits a compiled model to `(inputs, targets[, weights])` and returns its learning curves, one row an epoch.

    With `patience`, it stops once the validation loss has not improved for that long, and keeps the best weights.
    """
    stopping = [] if patience is None else [keras.callbacks.EarlyStopping(patience=patience, restore_best_weights=True)]
    history = model.fit(
        train[0],
        train[1],
        sample_weight=train[2] if len(train) > 2 else None,
        validation_data=validation,
        validation_batch_size=4096,
        epochs=epochs,
        batch_size=batch_size,
        callbacks=[*callbacks, *stopping],
        verbose=0,
    )
    return pl.DataFrame(history.history).with_row_index("epoch", offset=1)

"""The country-aware character net.

A name's two ends, where most of its gender shows, go through an encoder that never sees the country. The country
only picks the direction in which the encoding is read, so a grid of names by countries is one matrix product.
"""

from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
import polars as pl

from nameatlas.models.encoding import Alphabet
from nameatlas.models.training import fit, seed_keras
from nameatlas.warehouse.names.countries import countries

_END_LENGTH = 10
_ENCODING_WIDTH = 48
_BATCH_SIZE = 1024
# More passes only memorise the names that many countries share.
_EPOCHS = 2
_LEAST_STEPS = 200
_NO_COUNTRY = 0
_MODEL_FILE, _ALPHABET_FILE = "model.keras", "alphabet.txt"


@dataclass(frozen=True)
class CharacterNet:
    """Scores are log odds of male. Frames have a `spelling` (from `_na_spelling`) and a nullable `country_code`."""

    model: keras.Model
    alphabet: Alphabet

    @classmethod
    def trained(cls, examples: pl.DataFrame, seed: int) -> "CharacterNet":
        seed_keras(seed)
        alphabet = Alphabet.of(examples["spelling"], most=3000, least_uses=3)
        net = cls(_architecture(alphabet.size), alphabet)
        characters, places = net.inputs(examples)
        # Hiding some countries teaches it the worldwide answer too.
        places[np.random.default_rng(seed).random(len(places)) < 0.1] = _NO_COUNTRY
        batch_size = int(np.clip(examples.height * _EPOCHS // _LEAST_STEPS, 1, _BATCH_SIZE))
        rate = keras.optimizers.schedules.CosineDecay(4e-3, _EPOCHS * -(-examples.height // batch_size), alpha=0.01)
        net.model.compile(
            keras.optimizers.Adam(rate), keras.losses.BinaryCrossentropy(from_logits=True), steps_per_execution=32
        )
        train = ([characters, places], examples["target"].to_numpy()[:, None], examples["weight"].to_numpy())
        fit(net.model, train, None, epochs=_EPOCHS, batch_size=batch_size)
        return net

    @classmethod
    def load(cls, folder: Path) -> "CharacterNet":
        model = keras.saving.load_model(folder / _MODEL_FILE, compile=False)
        return cls(model, Alphabet((folder / _ALPHABET_FILE).read_text(encoding="utf-8")))

    def save(self, folder: Path) -> None:
        self.model.save(folder / _MODEL_FILE)
        (folder / _ALPHABET_FILE).write_text(self.alphabet.characters, encoding="utf-8")

    def inputs(self, rows: pl.DataFrame) -> list[np.ndarray]:
        return [self._characters(rows["spelling"]), _places(rows["country_code"])]

    def encode(self, spellings: pl.Series) -> np.ndarray:
        encoder = keras.Model(self.model.inputs[0], self.model.get_layer("encoding").output)
        characters = self._characters(spellings)
        batches = np.array_split(characters, len(characters) // 8192 + 1)
        return np.concatenate([np.asarray(encoder(batch, training=False)) for batch in batches])

    def directions(self, country_codes: pl.Series) -> np.ndarray:
        """A culture's name in place of a code gives the direction of its countries that had no examples."""
        weights = self.model.get_layer("place").get_weights()[0]
        is_culture = country_codes.is_in(countries()["culture"].implode()).fill_null(False).to_numpy()
        ids = _places(country_codes.replace(dict(countries().select("culture", "country_code").iter_rows())))
        world, culture, country = weights[ids.T]
        return world + culture + country * ~is_culture[:, None]

    def grid(self, spellings: pl.Series, country_codes: pl.Series) -> np.ndarray:
        """Every name in every country, with each name encoded once."""
        return self.encode(spellings) @ self.directions(country_codes).T

    def score(self, rows: pl.DataFrame) -> np.ndarray:
        """One score a row, with each name encoded once."""
        spellings, codes = rows["spelling"].unique().sort(), rows["country_code"].fill_null("").unique().sort()
        name_at = spellings.search_sorted(rows["spelling"]).to_numpy()
        country_at = codes.search_sorted(rows["country_code"].fill_null("")).to_numpy()
        return self.grid(spellings, codes)[name_at, country_at]

    def _characters(self, spellings: pl.Series) -> np.ndarray:
        return np.hstack([self.alphabet.encode(end, _END_LENGTH) for end in (spellings, spellings.str.reverse())])


def _places(country_codes: pl.Series) -> np.ndarray:
    """Three ids a row: the world, the culture and the country, whose directions add up."""
    known = countries()
    culture_ids = known["culture"].rank("dense") + known.height
    ids = [
        country_codes.replace_strict(known["country_code"], each, default=_NO_COUNTRY, return_dtype=pl.Int32)
        for each in (culture_ids, known["country_id"])
    ]
    return np.column_stack([np.full(len(country_codes), _NO_COUNTRY, np.int32), *(each.to_numpy() for each in ids)])


def _architecture(alphabet_size: int) -> keras.Model:
    layers, known = keras.layers, countries()
    characters = keras.Input((2 * _END_LENGTH,), dtype="int32")
    places = keras.Input((3,), dtype="int32")
    hidden = layers.Flatten()(layers.Embedding(alphabet_size, 16)(characters))
    hidden = layers.Dense(384, activation="relu")(hidden)
    hidden = layers.Dense(192, activation="relu")(hidden)
    encoding = layers.Dense(_ENCODING_WIDTH, name="encoding")(hidden)
    # Starting at zero leaves a country without examples at its culture's answer.
    place_count = 1 + known.height + known["culture"].n_unique()
    directions = layers.Embedding(place_count, _ENCODING_WIDTH, "zeros", name="place")(places)
    return keras.Model([characters, places], layers.Dot(axes=1)([encoding, keras.ops.sum(directions, axis=1)]))

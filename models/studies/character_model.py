"""The pipeline's two character models as one score, which knows a name's spelling and country and nothing else."""

from dataclasses import dataclass, replace
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
from scipy.optimize import least_squares
from scipy.special import expit

from nameatlas.models.maleness.character_net import CharacterNet
from nameatlas.models.maleness.ngrams import Design
from nameatlas.warehouse.names.countries import countries
from nameatlas.warehouse.names.normalisation import engine

_SPELT = """
    CREATE TEMP TABLE spelt AS
    SELECT row, country_code, culture, _na_spelling(name_key, coalesce(joins_syllables, false)) AS spelling
    FROM scored LEFT JOIN countries USING (country_code)"""
_WITH_NGRAMS = """
    SELECT spelt.spelling, country_code, log_odds AS ngrams
    FROM spelt JOIN _na_spelling_odds('spelt', 'weights') AS odds
        ON odds.spelling = spelt.spelling AND odds.culture IS NOT DISTINCT FROM spelt.culture
    ORDER BY row"""


@dataclass(frozen=True)
class CharacterModel:
    """Neither the net nor the n-gram weights have met a name of the validation or test folds, in any source."""

    net: CharacterNet
    weights: pl.DataFrame
    # For the net's log odds, the n-grams' and a constant.
    mixture: tuple[float, ...] = (0.5, 0.5, 0.0)

    @classmethod
    def load(cls, net_folder: Path, weights: pl.DataFrame) -> "CharacterModel":
        return cls(CharacterNet.load(net_folder), weights)

    @classmethod
    def trained(cls, rows: pl.DataFrame, seed: int) -> "CharacterModel":
        """The same two designs, taught only these rows' `source_maleness`, with every row weighing the same."""
        with engine() as connection:
            examples = _spell(connection, rows).sql("FROM spelt ORDER BY row").pl()
            examples = examples.with_columns(target=rows["source_maleness"], weight=1.0)
            design = Design.of(connection, examples, seed)
        weights = design.fit(pl.repeat(True, rows.height, eager=True), seed).astype(float).round(4)
        return cls(CharacterNet.trained(examples, seed), pl.DataFrame({"feature": design.features, "weight": weights}))

    def mixed_on(self, validation: pl.DataFrame) -> "CharacterModel":
        """With the three numbers of the mixture fitted to the study's own loss."""
        log_odds, targets = self.log_odds(validation), validation["source_maleness"].to_numpy()
        fitted = least_squares(lambda mixture: expit(log_odds @ mixture) - targets, self.mixture)
        return replace(self, mixture=tuple(fitted.x.round(4)))

    def maleness(self, rows: pl.DataFrame) -> np.ndarray:
        return expit(self.log_odds(rows) @ self.mixture)

    def log_odds(self, rows: pl.DataFrame) -> np.ndarray:
        with engine() as connection:
            connection.register("weights", self.weights)
            spelt = _spell(connection, rows).sql(_WITH_NGRAMS).pl()
        return np.column_stack([self.net.score(spelt), spelt["ngrams"].to_numpy(), np.ones(rows.height)])


def _spell(connection: duckdb.DuckDBPyConnection, rows: pl.DataFrame) -> duckdb.DuckDBPyConnection:
    connection.register("scored", rows.select("name_key", "country_code").with_row_index("row"))
    connection.register("countries", countries())
    return connection.execute(_SPELT)

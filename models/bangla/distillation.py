"""The Bangla model as n-gram weights, which SQL can add up for a name that no source knows."""

import polars as pl
from scipy.special import logit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge

from nameatlas.models.bangla.sounds import BANGLA
from nameatlas.warehouse.names.normalisation import engine

_SUREST = 0.995
_PENALTY = 5.0


class Distiller:
    """The n-grams of every name that it may be taught, counted once for all the folds."""

    def __init__(self, names: pl.Series) -> None:
        self._names = names.unique().sort()
        with engine() as connection:
            connection.register("taught", self._names.to_frame("name_key"))
            features = connection.sql(
                f"""SELECT list_filter(_na_features(spelling, NULL), lambda piece: regexp_matches(piece, '{BANGLA}'))
                    FROM (SELECT name_key, _na_spelling(name_key, false) AS spelling FROM taught) ORDER BY name_key"""
            ).pl()
        counter = CountVectorizer(analyzer=list)
        self._counts = counter.fit_transform(features.to_series().to_list())
        self._features = counter.get_feature_names_out().tolist()

    def weights(self, scores: pl.DataFrame) -> pl.DataFrame:
        """`feature` and `weight`, fitted without an intercept to the log odds of each `name_key`'s `maleness`."""
        counts = self._counts[self._names.search_sorted(scores["name_key"]).to_numpy()]
        log_odds = logit(scores["maleness"].clip(1 - _SUREST, _SUREST).to_numpy())
        model = Ridge(_PENALTY, fit_intercept=False, solver="sparse_cg").fit(counts, log_odds)
        return pl.DataFrame({"feature": self._features, "weight": model.coef_.round(4)})

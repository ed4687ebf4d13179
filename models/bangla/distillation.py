"""The Bangla model as n-gram weights, which SQL can add up for a name that no source knows."""

import polars as pl
from scipy.special import logit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge

from nameatlas.models.bangla.sounds import BANGLA
from nameatlas.warehouse.names.normalisation import engine

_SUREST = 0.995
_PENALTY = 5.0


def distilled_weights(scores: pl.DataFrame) -> pl.DataFrame:
    """`feature` and `weight`, fitted without an intercept to the log odds of each `name_key`'s `maleness`."""
    connection = engine()
    connection.register("taught", scores)
    examples = connection.sql(
        f"""SELECT maleness, list_filter(_na_features(_na_spelling(name_key, false), NULL),
                                         lambda piece: regexp_matches(piece, '{BANGLA}')) AS features
            FROM taught ORDER BY name_key"""
    ).pl()
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(examples["features"].to_list())
    log_odds = logit(examples["maleness"].clip(1 - _SUREST, _SUREST).to_numpy())
    model = Ridge(_PENALTY, fit_intercept=False, solver="sparse_cg").fit(counts, log_odds)
    return pl.DataFrame({"feature": counter.get_feature_names_out().tolist(), "weight": model.coef_.round(4)})

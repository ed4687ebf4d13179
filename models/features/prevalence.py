"""How each name is spread over the sexes and the countries."""

import numpy as np
import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.names.normalisation import name_keys
from nameatlas.warehouse.tables.features import COUNTRIES, NAME

RANKS_PER_NAME = 10


def name_prevalence(sexes: pl.LazyFrame, countries: pl.LazyFrame, limit: int | None) -> pl.DataFrame:
    """The `limit` commonest names, commonest first."""
    spread = countries.filter(pl.col("name").str.contains(str(NAME.pattern))).collect()
    names = _by_popularity(spread).slice(0, limit)
    names = names.join(_sex_shares(sexes), on="name", how="left", maintain_order="left").fill_null(0)
    return names.with_columns(name_keys(names["name"]), _country_shares(names, spread))


def _by_popularity(spread: pl.DataFrame) -> pl.DataFrame:
    """The data has ranks but no counts, so names go by their best rank in any country, then by the next."""
    top_country = pl.col("country_code").sort_by("country_share", "country_code", descending=[True, False]).first()
    names = spread.group_by("name").agg(pl.col("rank").drop_nulls().sort(), top_country_code=top_country)
    ranks = [pl.col("rank").list.get(place, null_on_oob=True) for place in range(RANKS_PER_NAME)]
    return names.sort(*ranks, "name", nulls_last=True).drop("rank").with_row_index("popularity_rank", offset=1)


def _sex_shares(sexes: pl.LazyFrame) -> pl.DataFrame:
    share, sex = pl.col("share"), pl.col("sex")
    shares = sexes.group_by("name").agg(
        male_share=share.filter(sex == "M").sum(), female_share=share.filter(sex == "F").sum()
    )
    return shares.collect()


def _country_shares(names: pl.DataFrame, spread: pl.DataFrame) -> pl.Series:
    cells = spread.join(names.select("name", row=pl.col("popularity_rank") - 1), on="name")
    if unknown := sorted(set(cells["country_code"].unique()) - set(COUNTRIES)):
        raise NameAtlasError(f"the name features have no column for the country {', '.join(unknown)}")
    columns = cells["country_code"].cast(pl.Enum(COUNTRIES)).to_physical()
    shares = np.zeros((names.height, len(COUNTRIES)), np.float32)
    shares[cells["row"].to_numpy(), columns.to_numpy()] = cells["country_share"].to_numpy()
    return pl.Series("country_shares", shares)

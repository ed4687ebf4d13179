"""What the other sources say of names by their sound, in circles nearer to Bangladesh and farther from it."""

import polars as pl

from nameatlas.models.bangla.sounds import BANGLA, bangla_sound, latin_sound, outline
from nameatlas.warehouse.evidence.folds import romanised

# Most Bangla names come from Sanskrit or from Arabic and Persian.
_ARABIC_NAMING = ("SA", "AE", "EG", "MY", "ID", "AF", "OM", "QA", "KW", "BH", "JO", "SD", "IQ", "MV")
_TYPICAL_RANK = 3000


def statements_of(totals: pl.LazyFrame, names: pl.LazyFrame, spread: pl.LazyFrame) -> pl.DataFrame:
    """The other sources' totals in Latin or Bangla letters, with each name's ranks near Bangladesh."""
    rank, country, key = pl.col("rank"), pl.col("country_code"), pl.col("name_key")
    ranks = spread.group_by("name_key").agg(
        best_rank=rank.min(),
        bangladesh_rank=rank.filter(country == "BD").min(),
        india_rank=rank.filter(country == "IN").min(),
        arabic_rank=rank.filter(country.is_in(_ARABIC_NAMING)).min(),
    )
    return (
        totals.filter(pl.col("source_id") != "bd_bangla", key.str.contains(f"^([a-z]+|[{BANGLA} ]+)$"))
        .join(names.filter("held_out"), on="name_key", how="anti")
        .join(ranks, on="name_key", how="left")
        .with_columns(ranked=pl.col("source_id") == "names_dataset", in_bangla=key.str.contains(BANGLA))
        .collect()
    )


def _by_rank(rank: str | pl.Expr) -> pl.Expr:
    return (_TYPICAL_RANK / (pl.col(rank) if isinstance(rank, str) else rank)).sqrt()


def _circles() -> dict[str, pl.Expr]:
    """The weight of a statement in each circle: NULL outside it."""
    ranked, latin, country = pl.col("ranked"), ~pl.col("in_bangla"), pl.col("country_code")
    bare_share = (pl.col("kind") == "share") & ~ranked
    by_people = (pl.col("people") + 2).log() / 2
    return {
        "bangla_script": pl.when(~latin).then(_by_rank("bangladesh_rank").fill_null(0.5)),
        "bangladesh": pl.when(latin & ranked).then(_by_rank("bangladesh_rank")),
        "india": pl.when(latin & ranked).then(_by_rank("india_rank")),
        "indian_lists": pl.when(latin & ~bare_share & (country == "IN")).then(2.0),
        "arabic": pl.when(latin & ranked).then(_by_rank("arabic_rank")),
        "diaspora": pl.when(latin & ~bare_share & country.is_in(["US", "GB", "CA", "AU"])).then(by_people),
        "world_ranked": pl.when(latin & ranked).then(_by_rank("best_rank").fill_null(0.4)),
        "world_lists": pl.when(latin & ~ranked & ~bare_share).then(by_people),
        "world_shares": pl.when(latin & bare_share).then(1.0),
    }


CIRCLES = tuple(_circles())


def witnesses(statements: pl.DataFrame, hidden: pl.Series) -> pl.DataFrame:
    """`sound`, `outline`, `male_share` and a weight for each circle.

    The `hidden` names are left out of every source, in Bangla script and in their romanised form alike.
    """
    key, in_bangla = pl.col("name_key"), pl.col("in_bangla")
    hidden_forms = pl.select(romanised(pl.lit(hidden))).to_series().implode()
    latin = statements.filter(~in_bangla, ~key.is_in(hidden_forms)).with_columns(sound=latin_sound(key))
    bangla = statements.filter(in_bangla).filter(~romanised(key).is_in(hidden_forms))
    bangla = bangla.with_columns(sound=bangla_sound(key.str.extract(r"^(\S+)")))
    return pl.concat([latin, bangla]).select("sound", "male_share", outline=outline(pl.col("sound")), **_circles())

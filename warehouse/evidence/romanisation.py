"""Pools the names that share a Latin spelling, each in proportion to how many bear it."""

from collections.abc import Callable

import polars as pl

from nameatlas.warehouse.evidence import latin_spellings as spellings
from nameatlas.warehouse.tables.evidence import ROMANISED_TOTALS

_KEY = pl.col("name_key")
_COUNTRY = pl.col("country_code")
_LEAST_PART = 0.2  # of one sex in a list. Any less says how the names were picked, not how common they are
_HAN = _KEY.str.contains(r"^\p{Han}{1,2}$")
_ROMANISERS: tuple[tuple[pl.Expr, Callable[[str], spellings.Spellings]], ...] = (
    (_KEY.str.contains("^[가-힣]{1,3}$") & (_COUNTRY == "KR"), spellings.korean),
    (_HAN & (_COUNTRY == "CN"), spellings.pinyin),
    (_HAN & (_COUNTRY == "TW"), spellings.taiwanese),
    (_KEY.str.contains("^[a-z]*(ou|uu|oo|oh)[a-z]*$") & (_COUNTRY == "JP"), spellings.japanese),
    (_KEY.str.contains(r"^\p{Thai}+$") & (_COUNTRY == "TH"), spellings.thai),
    (_KEY.str.contains(r"^\p{Cyrillic}+$") & _COUNTRY.is_not_null(), spellings.cyrillic),
)


def respelt(totals: pl.LazyFrame, spread: pl.LazyFrame) -> pl.DataFrame:
    """Each row once for each Latin `spelling` of its name, with that spelling's `share` of the bearers."""
    placed = _with_frequencies(_with_countries(totals.filter(_KEY.str.contains("[^ -~]") | (_COUNTRY == "JP")), spread))
    rows = pl.concat(_respelt(placed.filter(applies), romanise) for applies, romanise in _ROMANISERS)
    return rows.filter(pl.col("spelling").str.contains("^[a-z]{2,}$") & (pl.col("spelling") != _KEY))


def originals(rows: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """For each Latin `name_key` of the totals, the `spelling` in which each source has it."""
    pairs = rows.select("source_id", name_key="spelling", spelling="name_key")
    return pairs.join(totals, on=["name_key", "source_id"], how="semi").unique().sort(pl.all())


def pooled(rows: pl.DataFrame) -> pl.DataFrame:
    weight = pl.col("share") * pl.coalesce("frequency", pl.col("people").clip(1))
    men, women = weight * pl.col("male_share"), weight * (1 - pl.col("male_share"))
    return (
        rows.sort("name_key", "spelling", "source_id", "origin")  # so that the sums are the same in every build
        .with_columns(men=_evened(men, weight), women=_evened(women, weight))
        .group_by("source_id", "kind", "country_code", name_key="spelling")
        .agg(
            male_share=(pl.sum("men") / (pl.sum("men") + pl.sum("women"))).round(6),
            people=(pl.col("share") * pl.col("people")).sum().round(3),
            frequency=(pl.col("share") * pl.col("frequency")).sum().replace(0, None).clip(0, 1).round_sig_figs(4),
        )
        .filter(~pl.col("kind").is_in(["births", "residents"]) | (pl.col("people") >= 0.5))
        .sort(ROMANISED_TOTALS.key)
    )


def _evened(one_sex: pl.Expr, both: pl.Expr) -> pl.Expr:
    """A list that is mostly of men's names would make every spelling that both sexes share look male."""
    part = (one_sex.sum() / both.sum()).over("source_id", "kind", "country_code")
    return one_sex / part.clip(_LEAST_PART, 1 - _LEAST_PART)


def _with_countries(totals: pl.LazyFrame, spread: pl.LazyFrame) -> pl.DataFrame:
    """A row without a country goes where most bearers are or, if they are unknown and it is in Han, to China."""
    homes = spread.filter(pl.col("country_share") > 0.5).select("name_key", "rank", home="country_code")
    from_the_web = pl.col("source_id") == "names_dataset"
    return (
        totals.join(homes, on="name_key", how="left")
        .with_columns(
            country_code=pl.coalesce(_COUNTRY, pl.when(from_the_web).then("home").when(_HAN).then(pl.lit("CN"))),
            frequency=pl.coalesce("frequency", pl.when(from_the_web).then(0.01 / pl.col("rank"))),
        )
        .collect()
    )


def _with_frequencies(rows: pl.DataFrame) -> pl.DataFrame:
    """A dictionary lists a rare Chinese name as it does a common one, so its characters' frequencies stand in."""
    listed = _HAN & (_COUNTRY == "CN") & pl.col("frequency").is_null() & (pl.col("people") == 0)
    uses = rows.filter(listed)["name_key"].str.split("").explode(empty_as_null=False).drop_nulls().value_counts()

    def share_of(position: int) -> pl.Expr:
        # A character in twice as many listed names is in far more than twice as many people's.
        weights = uses["count"].cast(pl.Int64) ** 2 / (uses["count"].cast(pl.Int64) ** 2).sum()
        return _KEY.str.slice(position, 1).replace_strict(
            uses["name_key"], weights, default=0.1, return_dtype=pl.Float64
        )

    return rows.with_columns(frequency=pl.when(listed).then(share_of(0) * share_of(1)).otherwise("frequency"))


def _respelt(rows: pl.DataFrame, romanise: Callable[[str], spellings.Spellings]) -> pl.DataFrame:
    found = [(name, *spelling) for name in rows["name_key"].unique() for spelling in romanise(name).items()]
    schema = {"name_key": pl.String, "spelling": pl.String, "share": pl.Float64}
    return rows.join(pl.DataFrame(found, schema, orient="row"), on="name_key")

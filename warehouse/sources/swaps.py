"""Holding a source's new edition against its last: other sources can't speak for names that only it has."""

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError

# A name is of one sex if this share of its bearers is.
_DECISIVE = 0.9
# Between true editions, only a few very rare names change sex.
_MOST_CHANGED_SHARE, _FEWEST_CHANGED = 0.1, 3


def as_statements(raw_rows: pl.LazyFrame) -> pl.LazyFrame:
    """`name`, `male_share` and `weight`."""
    return raw_rows.filter(pl.col("sex") != "U").select(
        pl.col("name").str.strip_chars().str.to_lowercase(),
        male_share=pl.col("sex").replace_strict({"M": 1.0, "F": 0.0}, default=0.5),
        # In a list with counts, a row without one is a suppressed cell.
        weight=pl.coalesce("count", "share", pl.col("count").count() == 0),
    )


def refuse_swapped_sexes(source_id: str, last: pl.LazyFrame, new: pl.LazyFrame) -> None:
    """Both editions are statements. The message names nobody, as the list may be private."""
    changed = _sexes(last).join(_sexes(new), on="name").select(pl.col("is_male") != pl.col("is_male_right"))
    count, shared = changed.select(pl.sum("is_male"), pl.len()).collect().row(0)
    if count >= _FEWEST_CHANGED and count > _MOST_CHANGED_SHARE * shared:
        raise NameAtlasError(
            f"the sexes of {source_id} look swapped: {count:,} of the {shared:,} names that it shares with its edition "
            "in the current release have changed sex. If that is intended, build with --accept-drift"
        )


def _sexes(statements: pl.LazyFrame) -> pl.LazyFrame:
    sums = statements.with_columns(male=pl.col("male_share") * pl.col("weight")).group_by("name")
    shares = sums.agg(pl.sum("male", "weight")).filter(pl.col("weight") > 0)
    share = pl.col("male") / pl.col("weight")
    return shares.filter(pl.max_horizontal(share, 1 - share) >= _DECISIVE).select("name", is_male=share > 0.5)

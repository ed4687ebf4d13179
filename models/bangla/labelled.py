"""The labelled Bangla names of Kabir et al., with the splits that every model of them is given."""

import polars as pl

from nameatlas.warehouse.errors import MissingInputError
from nameatlas.warehouse.evidence.folds import names_with_folds
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.tables.columns import FOLDS

DATASET = "bangla"
_TESTED = 0.1
_VALIDATED = 0.1
_FEWEST_OF_A_SEX = 5 * FOLDS


def labelled_names(raw: pl.DataFrame, seed: int) -> pl.DataFrame:
    """`name_key`, `male`, `fold`, `held_out` and `split` for each row of the list, in file order."""
    connection = engine()
    connection.register("listed", raw.filter(pl.col("sex").is_in(["M", "F"])).drop_nulls("name").with_row_index("row"))
    keyed = "SELECT row, name_key(name) AS name_key, (sex = 'M')::DOUBLE AS male FROM listed"
    rows = connection.sql(
        f"""SELECT name_key, male, fold::INTEGER AS fold, held_out
            FROM ({keyed}) JOIN ({names_with_folds(connection, keyed)}) USING (name_key) ORDER BY row"""
    ).pl()
    if min(rows["male"].sum(), (1 - rows["male"]).sum()) < _FEWEST_OF_A_SEX:
        raise MissingInputError(f"bd_bangla has fewer than {_FEWEST_OF_A_SEX} names of each sex: too few to learn from")
    return _with_splits(rows, seed)


def _with_splits(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The paper's test set is the end of each sex. Its validation set is all women, so ours is drawn by sex."""
    place = pl.int_range(pl.len())
    tested = (place >= (pl.len() * (1 - _TESTED)).floor()).over("male")
    validated = (place.shuffle(seed) < (pl.len() * _VALIDATED).round()).over("male", "tested")
    split = pl.when("tested").then(pl.lit("test")).when(validated).then(pl.lit("validation")).otherwise(pl.lit("train"))
    return rows.with_columns(tested=tested).with_columns(split=split).drop("tested")

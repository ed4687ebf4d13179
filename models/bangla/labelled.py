"""The labelled Bangla names of Kabir et al., with the splits that every model of them is given."""

import polars as pl

from nameatlas.warehouse.errors import MissingInputError
from nameatlas.warehouse.evidence.folds import names_with_folds, romanised
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.tables.columns import FOLDS

DATASET = "bangla"
_TESTED = 0.1
_VALIDATED = 0.1
_FEWEST_OF_A_SEX = 5 * FOLDS


def labelled_names(raw: pl.DataFrame, seed: int) -> pl.DataFrame:
    """`name_key`, `given`, `male`, `fold`, `held_out` and `split` for each row of the list, in file order.

    The fold is that of the given name, the first word, which many of the names share.
    """
    connection = engine()
    connection.register("listed", raw.filter(pl.col("sex").is_in(["M", "F"])).drop_nulls("name").with_row_index("row"))
    connection.execute(
        """CREATE VIEW keyed AS SELECT row, name_key(name) AS name_key, split_part(name_key, ' ', 1) AS given,
           (sex = 'M')::DOUBLE AS male FROM listed"""
    )
    folds = names_with_folds(connection, "SELECT given AS name_key FROM keyed")
    rows = connection.sql(
        f"""SELECT keyed.name_key, given, male, fold::INTEGER AS fold, held_out
            FROM keyed JOIN ({folds}) AS folds ON folds.name_key = given ORDER BY row"""
    ).pl()
    if min(rows["male"].sum(), (1 - rows["male"]).sum()) < _FEWEST_OF_A_SEX:
        raise MissingInputError(f"bd_bangla has fewer than {_FEWEST_OF_A_SEX} names of each sex: too few to learn from")
    return _with_splits(rows, seed)


def without_given_names(rows: pl.DataFrame, tested: pl.DataFrame) -> pl.DataFrame:
    """The rows whose `name_key` holds no given name of `tested`, as any word and in any spelling."""
    words = rows.select(word=pl.col("name_key").str.split(" ").explode(empty_as_null=False).unique())
    given = tested.select(romanised(pl.col("given"))).to_series()
    hidden = words.filter(romanised(pl.col("word")).is_in(given.implode()))["word"]
    return rows.filter(~pl.col("name_key").str.split(" ").list.eval(pl.element().is_in(hidden.implode())).list.any())


def _with_splits(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The paper's test set is the end of each sex. Its validation set is all women, so ours is drawn by sex."""
    place = pl.int_range(pl.len())
    tested = (place >= (pl.len() * (1 - _TESTED)).floor()).over("male")
    validated = (place.shuffle(seed) < (pl.len() * _VALIDATED).round()).over("male", "tested")
    split = pl.when("tested").then(pl.lit("test")).when(validated).then(pl.lit("validation")).otherwise(pl.lit("train"))
    return rows.with_columns(tested=tested).with_columns(split=split).drop("tested")

import polars as pl
import pytest

from nameatlas.warehouse.evidence.checks import twins_apart
from nameatlas.warehouse.evidence.folds import names_with_folds
from nameatlas.warehouse.names.normalisation import engine

PAIRS = [("ryota", "ryouta"), ("minjun", "민준"), ("minjoon", "민준"), ("chihming", "志明"), ("dmitrii", "дмитрий")]
TWINS = pl.DataFrame(PAIRS, ["name_key", "spelling"], orient="row")
OTHERS = ["ryōta", "min-joon", "zhiming", *(f"anna{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")]


def folded(*twins):
    with engine() as connection:
        connection.register("listed", pl.DataFrame({"name_key": [*TWINS["name_key"], *TWINS["spelling"], *OTHERS]}))
        return connection.sql(names_with_folds(connection, "FROM listed", *twins)).pl()


@pytest.mark.parametrize(
    "spellings",
    [("ryouta", "ryota", "ryōta"), ("민준", "minjun", "minjoon", "min-joon"), ("志明", "chihming", "zhiming")],
)
def test_every_spelling_of_a_name_has_one_fold(spellings):
    folds = dict(folded(TWINS).select("name_key", "fold").rows())
    assert len({folds[spelling] for spelling in spellings}) == 1


def test_other_names_keep_their_folds():
    with_twins, without = (
        rows.filter(pl.col("name_key").str.starts_with("anna")) for rows in (folded(TWINS), folded())
    )
    assert set(with_twins.rows()) == set(without.rows())
    assert with_twins["fold"].n_unique() > 5


def test_the_check_sees_twins_that_fell_apart():
    assert "ryouta" in twins_apart(TWINS.lazy(), folded().lazy())["spelling"]
    assert twins_apart(TWINS.lazy(), folded(TWINS).lazy()).is_empty()

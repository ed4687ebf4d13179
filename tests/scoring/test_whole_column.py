"""What a name's neighbours teach: the order of the column, and whether it holds people at all."""

import polars as pl
import pytest

import nameatlas
from nameatlas.scoring import spool

GIVEN = ["Brama", "Bramor"] * 20
FAMILY = [f"Qz{first}ll{second}ng" for first in "aeiouyrl" for second in "aeiou"]
# Both words are known given names, so only its neighbours can say which one is meant.
IN_DOUBT = "Bramor Brama"

pytestmark = pytest.mark.usefixtures("released")


def people(pattern, country="US", last=IN_DOUBT):
    names = [pattern.format(given=given, family=family) for given, family in zip(GIVEN, FAMILY, strict=True)]
    return pl.DataFrame({"name": [*names, last], "country": country})


def through_sql(frame):
    with nameatlas.connect() as connection:
        connection.execute("CREATE TEMP TABLE nameatlas_input AS FROM frame")
        return connection.sql("FROM scored").pl()


@pytest.mark.parametrize(
    ("pattern", "given_name", "message"),
    [
        ("{given} {family}", "bramor", "given name first in 100% of rows"),
        ("{family} {given}", "brama", "family name first in 100% of rows"),
    ],
)
def test_a_name_in_doubt_is_read_as_its_column_is_in_every_interface(run, pattern, given_name, message):
    frame = people(pattern)
    command = run("predict", "-", stdin=frame.write_csv().encode())
    expected = [*map(str.lower, GIVEN), given_name]
    assert command.column("given_name") == expected
    assert nameatlas.predict(frame)["given_name"].to_list() == expected
    assert through_sql(frame)["given_name"].to_list() == expected
    assert message in command.err


def test_each_country_has_its_own_order():
    frame = pl.concat([people("{given} {family}", "US"), people("{family} {given}", "FR")])
    found = nameatlas.predict(frame).filter(name=IN_DOUBT)
    assert found.select("country", "given_name").rows() == [("US", "bramor"), ("FR", "brama")]


def test_the_order_can_be_set_by_hand(run):
    frame = people("{given} {family}")
    command = run("predict", "-", "--order", "family-first", stdin=frame.write_csv().encode())
    assert command.column("given_name") == [*map(str.lower, FAMILY), "brama"]


def test_no_answer_depends_on_the_size_of_a_batch(run, monkeypatch, tmp_path):
    frame = pl.concat([people("{family} {given}"), pl.DataFrame({"name": [IN_DOUBT] * 200, "country": "US"})])
    frame.write_parquet(tmp_path / "people.parquet")
    at_once = run("predict", "people.parquet")
    monkeypatch.setattr("nameatlas.warehouse.formats.parquet.BATCH_ROWS", 16)
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 1)
    assert run("predict", "people.parquet") == at_once
    assert set(at_once.column("given_name")[-200:]) == {"brama"}


@pytest.mark.parametrize(
    ("pattern", "cell", "reason"),
    [
        ("{family} BR", "Brama B", "only a family name"),
        ("{family} Holdings Ltd", "Qzillix Qzollox", "organisation"),
        ("{given} Qzill; Bramor {family}", "Qzall Qzell, Qzill Qzoll", "several people"),
    ],
)
def test_a_column_of_something_else_takes_its_doubtful_cells_with_it(pattern, cell, reason):
    alone = nameatlas.predict(pl.DataFrame({"name": [cell]}), name="name")
    in_column = nameatlas.predict(people(pattern, last=cell), name="name")
    assert alone["maleness"].null_count() == 0
    assert in_column.select("maleness", "reason").unique().rows() == [(None, reason)]


def test_damaged_text_is_repaired_or_gets_no_score():
    cells = ["Bráma Quill", "BrÃ¡ma Quill", "Br&aacute;ma Quill", r"Br{\'a}ma Quill", "Br\ufffdma Quill"]
    found = nameatlas.predict(pl.DataFrame({"name": cells}))
    assert found["name"].to_list() == cells
    assert found.select("given_name", "reason").rows() == [("brama", None)] * 4 + [(None, "damaged text")]

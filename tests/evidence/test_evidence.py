"""From files to targets, on lists small enough to work out by hand."""

import shutil
from dataclasses import replace

import polars as pl
import pytest
from support.evidence_steps import run, with_lists
from support.mirror import small_settings

from nameatlas.assets.sources import source_steps
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.tables import evidence as tables


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    births = {"country": "US", "kind": "births", "suppression_floor": 5}
    settings = with_lists(
        tmp_path_factory.mktemp("lists"),
        births=(
            births,
            "name,sex,count,year\nAda,F,1800,1900\nBob,M,900,1900\nPat,F,200,1900\nPat,M,100,1900\nRare,F,5,1901\nBob,M,5,1901\n",
        ),
        more=(births, "name,sex,count,year\nSam,M,30,2000\nSam,F,70,2000\nTom,M,40,2000\n"),
        census=(
            {"country": "US", "kind": "residents"},
            "name,sex,count\nSam,M,475\nSam,F,25\nEve,F,450\nPat,F,3\nTom,M,3\n",
        ),
        labels=(
            {"country": "US"},
            "name,sex\n ADA ,F\nPat,M\nNan,F\nАнна,F\nAnna,F\nAnná,F\nArya,F\n"
            "Lee Frodo,M\nBaby,F\nR2D2,M\nJ.,M\nIan,M\n",
        ),
    )
    return run(settings)


def target(built, name):
    return built(tables.TARGETS).row(by_predicate=pl.col("name_key") == name, named=True)


def test_dropped_rows_are_counted_by_reason(built):
    dropped = built(tables.DROPPED_ROWS).select("source_id", "reason", "row_count").rows()
    assert dropped == [("labels", "digits or symbols", 1), ("labels", "initials only", 1), ("labels", "placeholder", 1)]
    assert target(built, "nan")["source_maleness"] == 0


def test_each_source_has_one_vote(built):
    assert target(built, "ada")["source_maleness"] == 0
    assert target(built, "pat")["source_maleness"] == pytest.approx((0.5 + 0 + 1) / 3)
    assert target(built, "sam")["source_maleness"] == pytest.approx((0.5 + 1) / 2)


def test_uneven_recording_is_evened_out(built):
    assert target(built, "pat")["count_maleness"] == pytest.approx(0.5)


def test_a_suppressed_cell_is_not_zero(built):
    assert 0.02 < target(built, "rare")["count_maleness"] < 0.2
    assert target(built, "ada")["count_maleness"] < 0.001


def test_residents_do_not_add_to_births(built):
    assert (target(built, "sam")["people"], target(built, "sam")["count_maleness"]) == (500, pytest.approx(0.95))


def test_a_name_has_one_fold_in_every_spelling(built):
    assert len({target(built, name)["fold"] for name in ("anna", "anná", "анна")}) == 1


def test_training_set_is_balanced_and_without_the_probes(built):
    rows = built(tables.TRAINING_SET)
    assert (rows["source_maleness"] > 0.5).sum() == (rows["source_maleness"] < 0.5).sum() == 4
    assert "pat" in rows["name_key"]
    assert not rows["name_key"].str.contains("arya|frodo").any()
    assert target(built, "arya")["source_maleness"] == 0


def test_a_swapped_source_is_named_and_stops_the_build(tmp_path):
    settings = small_settings(tmp_path)
    file = tmp_path / "fr_births.csv"
    file.write_text(file.read_text().replace(",M,", ",x,").replace(",F,", ",M,").replace(",x,", ",F,"))
    with pytest.raises(NameAtlasError, match="the sexes of fr_births look swapped") as failure:
        run(settings)
    assert "us_births" not in str(failure.value)


@pytest.mark.parametrize("deleted", [[], ["store"]])
def test_a_source_is_held_against_its_edition_in_the_release(small_release, tmp_path, deleted):
    shutil.copytree(small_release.home, tmp_path / "home", symlinks=True, ignore=shutil.ignore_patterns(*deleted))
    settings, file = small_settings(tmp_path), tmp_path / "india_labels.csv"
    [step] = [each for each in source_steps(settings) if each.output.name == "raw_india_labels"]
    labels = pl.read_csv(file)
    swapped = labels.with_columns(pl.col("sex").replace({"M": "F", "F": "M"}))
    pl.concat([swapped.head(20), labels.slice(20)]).write_csv(file)
    assert step.run(settings)[0].row_count == labels.height
    swapped.write_csv(file)
    with pytest.raises(NameAtlasError, match=r"india_labels look swapped: 1,200 of the 1,200 .*--accept-drift"):
        step.run(settings)
    assert step.run(replace(settings, accept_drift=True))[0].row_count == labels.height


def test_a_source_of_unusable_rows_is_named(tmp_path):
    settings = with_lists(
        tmp_path,
        ids=({"country": "US"}, "name,sex\n" + "".join(f"{n},M\n" for n in range(30))),
        good=({}, "name,sex\nAda,F\n"),
    )
    with pytest.raises(NameAtlasError, match="ids loses 30 of 30 rows, most for: digits or symbols"):
        run(settings)


def test_sums_are_the_same_in_any_order():
    terms = "SELECT (hash(range) % 1000003) / 7e3 AS term FROM range(100000) ORDER BY {}"
    with engine() as connection:
        sums = [
            connection.execute(f"SELECT sum(term), _na_sum(term) FROM ({terms.format(order)} LIMIT 100000)").fetchall()[
                0
            ]
            for order in ("term", "term DESC", "hash(term)")
        ]
    plain, exact = map(set, zip(*sums, strict=True))
    assert len(plain) > 1
    assert len(exact) == 1

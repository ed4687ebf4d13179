"""Which spellings share their evidence, and which sexes' weights are evened out."""

import polars as pl
import pytest
from support.evidence_steps import run, with_lists

from nameatlas.models.maleness.pooling.evidence import pooled
from nameatlas.warehouse.evidence import romanisation, totals
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.tables.evidence import GIVEN_NAME_SPREAD, NAME_TOTALS, ROMANISED_TOTALS
from nameatlas.warehouse.tables.spellings import BORROWED_TOTALS, LOOKALIKE_SPELLINGS, POOLED_SPELLINGS, STRAY_SPELLINGS

WITHOUT_ACCENTS = "name,sex,count\nMaria,F,9000\nJulia,F,4000\nJohn,M,3000\n"
WITH_ACCENTS = (
    "name,sex,count,year\nMaría,F,900,2000\nMaria,F,100,2000\nMari A,F,1,2000\nJulià,M,300,2000\nJulia,F,400,2000\n"
    "John,M,2000,2000\nJóhn,M,60,2000\nJean-Luc,M,500,2000\nJeanluc,M,20,2000\n"
    "Jose Maria,M,8000,2000\n"
)
ONE_WORD = "name,sex,count,country\nJosemaria,F,500,BR\nJeanluc,M,30,BR\nJosemaria,F,40,US\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    settings = with_lists(
        tmp_path_factory.mktemp("lists"),
        register=({"country": "ES", "kind": "residents"}, WITHOUT_ACCENTS),
        births=({"country": "ES", "kind": "births"}, WITH_ACCENTS),
        census=({"kind": "residents"}, ONE_WORD),
    )
    return run(settings, POOLED_SPELLINGS)


def test_a_list_without_accents_speaks_only_for_a_usual_accent_of_the_same_sex(built):
    assert built(BORROWED_TOTALS).select("unit", "source_id", "people").rows() == [("maría", "register", 9000)]


def test_only_a_separator_that_hardly_anyone_writes_is_stray(built):
    assert built(STRAY_SPELLINGS)["name_key"].to_list() == ["mari a"]


def test_a_joined_spelling_of_the_other_sex_is_another_name_unless_the_country_drops_spaces(built):
    assert built(LOOKALIKE_SPELLINGS).rows() == [("jose maria", "BR")]


def test_an_explanation_can_find_the_spellings_behind_a_name(built):
    pairs = set(built(POOLED_SPELLINGS).select("name_key", "spelling", "source_id", "relation").rows())
    assert pairs >= {
        ("maría", "maria", "register", "accents"),
        ("maria", "maría", "births", "accents"),
        ("jeanluc", "jean-luc", "births", "separators"),
        ("jose maria", "josemaria", "census", "lookalike"),
    }
    assert not {pair for pair in pairs if pair[:3] == ("maría", "maria", "births") or pair[0] in ("julià", "mari a")}


def test_a_web_share_is_freed_of_its_countrys_mix():
    """Three in four of the first country's users are men, and half of the second's."""
    rows = pl.DataFrame(
        [("omar", 1.0, "EG", 300), ("mona", 0.0, "EG", 100), ("nour", 0.75, "EG", 40), ("kim", 0.5, "DK", 40)],
        ["name_key", "male_share", "country_code", "bearers"],
        orient="row",
    )
    with engine() as connection:
        connection.register("given_name_spread", rows.drop("male_share"))
        connection.register("listed", rows)
        query = totals.with_even_web_shares(
            connection, "SELECT name_key, male_share, 'names_dataset' AS source_id FROM listed"
        )
        found = dict(connection.sql(query).select("name_key, male_share").fetchall())
    assert found == pytest.approx({"omar": 1, "mona": 0, "nour": 0.5, "kim": 0.5}, abs=0.001)


def test_a_list_mostly_of_men_does_not_make_a_shared_latin_spelling_male():
    rows = pl.DataFrame(
        [("伟", "wei", 1.0, 30), ("薇", "wei", 0.0, 10), ("刚", "gang", 1.0, 270), ("娜", "na", 0.0, 90)],
        ["name_key", "spelling", "male_share", "people"],
        orient="row",
    ).with_columns(share=1.0, frequency=pl.lit(None, pl.Float64))
    source = {"source_id": "list", "origin": "list", "kind": "residents", "country_code": "CN"}
    found = romanisation.pooled(rows.with_columns(**{name: pl.lit(value) for name, value in source.items()}))
    assert dict(found.select("name_key", "male_share").rows()) == {"gang": 1, "na": 0, "wei": 0.5}


def pooled_labels(names_and_countries):
    label = {"source_id": "list", "origin": "list", "kind": "label", "male_share": 1.0, "people": 0.0}
    listed = [label | {"name_key": name, "country_code": code} for name, code in names_and_countries]
    with engine() as connection:
        for table in (NAME_TOTALS, ROMANISED_TOTALS, BORROWED_TOTALS, GIVEN_NAME_SPREAD):
            connection.register(table.name, pl.DataFrame(listed if table == NAME_TOTALS else None, table.schema))
        return pooled(connection).sort("unit", "place")


def test_one_label_for_a_whole_region_counts_once():
    rows = [("sameh", code) for code in ("EG", "SA", "IQ", "SY", "JO", "LB")] + [("samir", "EG")]
    in_region, in_one_country = pooled_labels(rows).filter(place="")["listing_mass"]
    assert in_region == pytest.approx(in_one_country)


@pytest.mark.parametrize("batch_rows", [1, 2, 5])
def test_a_name_whose_rows_span_batches_is_summed_once(batch_rows, monkeypatch):
    rows = [(name, code) for name in ("ali", "omar", "sami") for code in ("EG", "FR", "SA")]
    in_one_batch = pooled_labels(rows)
    monkeypatch.setattr("nameatlas.models.maleness.pooling.evidence._BATCH_ROWS", batch_rows)
    assert pooled_labels(rows).equals(in_one_batch)

"""WGND beside the lists that it was compiled from."""

import zipfile
from dataclasses import replace
from itertools import islice, product
from string import ascii_lowercase

import polars as pl
import pytest
from support.evidence_steps import run

from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources import catalogue
from nameatlas.warehouse.tables.evidence import DROPPED_ROWS, EVIDENCE, NAME_TOTALS

SSA = [("Quilla", "F", 900), ("Quilla", "M", 100), ("Quillor", "M", 800), ("Bramor", "M", 50)]
SHARES = [("quilla", "F", 0.9, 900), ("quilla", "M", 0.1, 100), ("quillor", "M", 1, 800), ("bramor", "M", 1, 50)]
WITH_ORIGINS = "name,code,gender,wgt,nobs,src\n"
REPEATS = {
    "with origins": WITH_ORIGINS + "".join(f"{n},US,{s},{w},{c},US_gov\n" for n, s, w, c in SHARES),
    "with countries": "name,code,gender,wgt\n" + "".join(f"{n},US,{s},{w}\n" for n, s, w, _ in SHARES),
    "with neither": "name,code,gender,wgt\n" + "".join(f"{n},,{s},{w}\n" for n, s, w, _ in SHARES),
}


@pytest.fixture
def beside_ssa(tmp_path, monkeypatch):
    """Builds the evidence of a WGND file and a few rows of `us_ssa`, which are taken for its whole list."""
    ssa, wgnd = (catalogue.find_source(catalogue.catalogue(Settings()), each) for each in ("us_ssa", "wgnd2"))
    ssa = ssa.model_copy(update={"files": tuple(each.model_copy(update={"rows": 0}) for each in ssa.files)})
    others = [each for each in catalogue.catalogue(Settings()) if each.id in ("names_dataset", "ca_alberta")]
    monkeypatch.setattr(catalogue, "_built_in", lambda: (ssa, wgnd, *others))
    settings = Settings(home=tmp_path / "home", mirror=tmp_path, exclude=("names_dataset",))
    for folder in ("us_ssa", "wgnd2"):
        (tmp_path / folder).mkdir()
    with zipfile.ZipFile(tmp_path / "us_ssa/names.zip", "w") as archive:
        archive.writestr("yob2000.txt", "".join(f"{name},{sex},{count}\n" for name, sex, count in SSA))

    def build(text, exclude=()):
        (tmp_path / "wgnd2/wgnd_2_0.csv").write_text(text)
        return run(replace(settings, exclude=settings.exclude + exclude), NAME_TOTALS)

    return build


def of_wgnd(rows, *columns):
    return rows.filter(source_id="wgnd2").select(columns).rows()


@pytest.mark.parametrize("layout", REPEATS)
def test_ssa_rows_repeated_inside_wgnd_count_once(beside_ssa, layout):
    built = beside_ssa(REPEATS[layout])
    assert set(built(EVIDENCE)["source_id"]) == {"us_ssa"}
    assert of_wgnd(built(DROPPED_ROWS), "reason", "row_count") == [("repeats a list that is loaded", 4)]


@pytest.mark.parametrize(
    ("layout", "other"), [("with origins", "ida,SE,F,1,1,SE_web\n"), ("with countries", "ida,SE,F,1\n")]
)
def test_an_excluded_list_does_not_return_through_wgnd(beside_ssa, layout, other):
    built = beside_ssa(REPEATS[layout] + other, exclude=("us_ssa",))
    assert built(EVIDENCE)["name_key"].to_list() == ["ida"]


OWN_ROWS = WITH_ORIGINS + ("ada,??,F,1,1,INT_web\nbo,BU,M,1,1,INT_gov\ncy,CA,M,1,70,CA_gov\nquilla,US,F,1,1,US_web\n")


def test_rows_of_its_own_stay(beside_ssa):
    assert of_wgnd(beside_ssa(OWN_ROWS)(NAME_TOTALS), "name_key", "country_code", "people") == [
        ("ada", None, 0),
        ("bo", "MM", 0),
        ("cy", "CA", 70),
        ("quilla", "US", 0),
    ]
    assert "cy" not in beside_ssa(OWN_ROWS, exclude=("ca_alberta",))(EVIDENCE)["name_key"]


def test_a_scraped_list_does_not_speak_for_its_country(beside_ssa):
    scraped = (f"x{''.join(letters)},IN,F,1,1,IN_web\n" for letters in product(ascii_lowercase, repeat=4))
    built = beside_ssa(WITH_ORIGINS + "".join(islice(scraped, 50_001)) + "zia,IN,M,1,1,INT_web\n")
    assert built(NAME_TOTALS).filter(pl.col("country_code") == "IN")["name_key"].to_list() == ["zia"]

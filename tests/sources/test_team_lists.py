from dataclasses import replace

import pytest
from support.source_rows import raw_rows

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.sources.catalogue import catalogue


@pytest.fixture
def read(settings):
    def run(text, saved_as="utf-8", **entry):
        (settings.folder / "staff.csv").write_text(text, encoding=saved_as)
        rows = raw_rows(replace(settings, sources={"staff": {"file": "staff.csv"} | entry}), "staff")
        return rows.select("name", "sex", "count", "country", "birth_year").rows()

    return run


def test_usual_headings_need_no_settings(read):
    text = (
        "Name,Gender,Count,Country,Year\nNan,female,7,NA,1990\nAl,M,<5,,1991\nKim,,3,KR,1992\nJo,m,2,US,\nTotal,,12,,\n"
    )
    assert read(text) == [
        ("Nan", "F", 7, "NA", 1990),
        ("Al", "M", None, None, 1991),
        ("Kim", "U", 3, "KR", 1992),
        ("Jo", "M", 2, "US", None),
    ]


def test_other_headings_and_codes_are_named_in_the_settings(read):
    columns = {"name": "vorname", "sex": "Geschlecht", "count": "Anzahl"}
    rows = read("Vorname;Name;Geschlecht;Anzahl\nIda;Roe;2;4\n", columns=columns, sexes={"2": "F"}, country="de")
    assert rows == [("Ida", "F", 4, "DE", None)]


@pytest.mark.parametrize("written", ["1234", "1,234", "1.234", "1 234", "1\u202f234", "1'234", "1234.0", " 1234,00"])
def test_counts_are_read_as_spreadsheets_write_them(read, written):
    assert read(f"name;sex;count\nAl;M;{written}\n")[0][2] == 1234


def test_residents_keep_each_country_s_latest_year(read):
    text = "name,sex,count,country,year\nAl,M,5,US,2020\nAl,M,6,US,2021\nAl,M,7,CA,2019\n"
    assert read(text, kind="residents") == [("Al", "M", 6, "US", None), ("Al", "M", 7, "CA", None)]


@pytest.mark.parametrize(
    ("text", "entry", "cause"),
    [
        ("who,sex\nAl,M\n", {}, "no column 'name'.*columns.name"),
        ("name,sex,amount\nAl,M,5\n", {}, "no column 'count' among 'amount'"),
        ("name,sex\nAl,M\n", {"kind": "births"}, "no column 'count'"),
        ("name,sex\nAl,M\n", {"columns": {"year": "born"}}, "no column 'born'"),
        ("name,sex\nAl,1\n", {}, "should hold a sex.*'1'.*sexes = "),
        ("name,sex\nAl,B\n", {}, "should hold a sex.*'B'"),
        ("name,sex,count\nAl,M,2.5\n", {}, "whole numbers.*'2.5'"),
        ("name,sex,count\nAl,M,5.000\n", {}, "decimals or thousands"),
        ("name,sex,count,year\nAl,M,5,90\n", {}, "four-digit years"),
        ("name,sex\n", {}, "no rows"),
        ("name,sex\n,M\n", {}, "no rows with a name"),
        ("", {}, "empty"),
        ("name,sex\nAl,M\n", {"file": "typo.csv"}, "can't read .*typo.csv"),
    ],
)
def test_a_list_in_doubt_fails_with_its_id_and_the_cause(read, text, entry, cause):
    with pytest.raises(NameAtlasError, match=f"source staff: .*{cause}"):
        read(text, publish=True, **entry)


@pytest.mark.parametrize(
    ("text", "entry", "cause"),
    [
        ("Secret,F\nAl,M\n", {}, "no column 'name': name it"),
        ("Secret,F\nAl,M\n", {"columns": {"name": "who"}}, "no column 'who'"),
        ("name,sex\nAl,M\nBo,Secret\n", {}, "should hold a sex.*from row 2 .*sexes = "),
        ("name,sex\nSecret Łukasz Wałęsa,M\n", {"saved_as": "cp1250"}, "garbled.*encoding"),
        ("name,sex,count\nAl,M,Secret\n", {}, "'count' should hold whole numbers"),
        ("name,sex,year\nAl,M,Secret\n", {}, "'year' should hold whole numbers"),
    ],
)
def test_the_cause_quotes_no_cell_of_a_private_list(read, text, entry, cause):
    with pytest.raises(NameAtlasError, match=cause) as raised:
        read(text, **entry)
    assert "Secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        ({"us_ssa": {"file": "a.csv"}}, "choose an id"),
        ({"../up": {"file": "a.csv"}}, "choose an id"),
        ({"staff": {"path": "a.csv"}}, "file: Field required; path: Extra.*Its keys are"),
        ({"staff": {"file": "a.csv", "kind": "deaths"}}, "kind: .*'births'"),
    ],
)
def test_a_wrong_entry_is_refused(settings, sources, cause):
    with pytest.raises(NameAtlasError, match=f"nameatlas.toml: {cause}"):
        catalogue(replace(settings, sources=sources))

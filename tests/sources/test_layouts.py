"""The built-in layouts, each on a few invented rows in the publisher's form."""

import gzip
import io
import zipfile

import pytest
import xlsxwriter
from support.source_rows import raw_rows

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.sources.catalogue import catalogue, find_source
from nameatlas.warehouse.sources.reading import LocalFile, read_file
from nameatlas.warehouse.sources.source import Edition


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def michael_line(code, name, digits, mark=" "):
    return f"{code:<3}{name:<26}{mark}" + "".join(digits.get(column, " ") for column in range(55)) + " $\n"


@pytest.fixture
def read(settings, put):
    def run(source_id, name, content):
        file = LocalFile(put(source_id, name, content), "new", Edition(file=name))
        return read_file(find_source(catalogue(settings), source_id), file)

    return run


SSA = zipped({"yob1990.txt": "Nan,F,7\r\nTrue,M,5\r\n", "NationalReadMe.pdf": b"%PDF\xff"})
ONS = workbook(
    {
        "Table 1": [["Rank", "Name", "Count"], [1, "TOP", 9]],
        "Table 6": [["Title"], [], ["Rank", "Name", "Count3"], [1, "ADA ", 9], [], ["1 A footnote"]],
    }
)
LATER_ONS = [["Title"], ["A note"], ["Rank", "Name", "Count"], [1, "Ada", 9]]
BELGIAN = [["Belgique", None, "#", "Région flamande", None, "#"], [1, "Léa", 9, 1, "Fien", 5]]
KOREAN = '{"data": [{"이름": "가나", "건수": 3}]}'


@pytest.mark.parametrize(
    ("source_id", "name", "content", "expected"),
    [
        ("us_ssa", "names.zip", SSA, [("Nan", "F", 7, 1990), ("True", "M", 5, 1990)]),
        ("gb_ons", "2020girlsnames.xlsx", ONS, [("ADA ", "F", 9, 2020)]),
        ("gb_ons", "2021girlsnames.xlsx", workbook({"1": LATER_ONS, "6": LATER_ONS}), [("Ada", "F", 9, 2021)]),
        ("gb_ons", "2022girlsnames.xlsx", workbook({"Table_6": LATER_ONS}), [("Ada", "F", 9, 2022)]),
        ("be_statbel", "Filles.xlsx", workbook({"1995": BELGIAN, "1995-2025": BELGIAN}), [("Léa", "F", 9, None)]),
        (
            "it_amministratori",
            "a.csv",
            "nome,tot,male,female\nG. FRANCO,5,5,0\nA MARIA,5,0,5\nCELESTE,61,60,1\n",
            [("CELESTE", "M", 10, None), ("CELESTE", "F", 1, None)],
        ),
        ("kr_scourt", "2010_boy.json", KOREAN, [("가나", "M", 3, 2010)]),
        (
            "au_sa",
            "a.zip",
            zipped({"x/female_cy1950_top.csv": 'Given Name,Amount,Position\n"IDA","2","=3"'}),
            [("IDA", "F", 2, 1950)],
        ),
        (
            "fr_insee",
            "a.zip",
            zipped({"nat.csv": "sexe;preusuel;annais;nombre\n1;NA;XXXX;4\n2;ÈVE;1900;3\n"}),
            [("NA", "M", 4, None), ("ÈVE", "F", 3, 1900)],
        ),
        (
            "dk_dst",
            "a.zip",
            zipped({"navne - mænd.txt": "Titel\t\r\n\t\r\nNavn\tANTAL\r\n\t\r\nSØREN\t4\r\n\t2".encode("latin-1")}),
            [("SØREN", "M", 4, None), (None, "M", 2, None)],
        ),
        (
            "se_scb",
            "boys.xlsx",
            workbook({"Boys": [["Title"], ["Namn / Name", 1998, 1999], ["Åke", "-", 13]]}),
            [("Åke", "M", None, 1998), ("Åke", "M", 13, 1999)],
        ),
        ("ch_bfs", "a.csv", 'Ada,11,*\n\n"* under 3",,\n', [("Ada", "F", 11, None), ("Ada", "M", None, None)]),
        ("br_ibge", "a.csv", "first_name,frequency_female,frequency_male\nIVO,,26\n", [("IVO", "M", 26, None)]),
        ("de_koeln", "2020.csv", "anzahl;vorname;geschlecht;position\n9;Ida;w;2\n4;Ida;w;1\n", [("Ida", "F", 4, 2020)]),
        ("gb_nrs", "a.csv", "yr,sex,FirstForename,number\n1974,B,Ian,3\n", [("Ian", "M", 3, 1974)]),
        ("bd_bangla", "a.csv", "Name, Gender\nসারা, 1", [("সারা", "F", None, None)]),
        ("mx_datamx", "mujeres.csv", "ANA,5,30.1\n", [("ANA", "F", 5, None)]),
        (
            "jp_personal_names",
            "first_name_woman_org.csv",
            "あい,ai\nゆい,yui,唯\n",
            [(name, "F", None, None) for name in ("あい", "ゆい", "ai", "yui", "唯")],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_rows_are_as_the_file_has_them(read, source_id, name, content, expected):
    rows = read(source_id, name, content)
    assert rows.select("name", "sex", "count", "birth_year").rows() == expected
    assert set(rows["country"]) == {source_id[:2].upper()}


def test_the_russian_list_gives_bearers_and_the_share_of_the_majority(read):
    lines = '{"text": "Рене", "num": 65, "gender": "f", "gender_p": 70.0, "regorg": {"77": 1}}\n'
    rows = read("ru_ngodata", "a.zip", zipped({"names.jsonl": lines}))
    assert rows.select("name", "sex", "count", "share").rows() == [("Рене", "F", 65, pytest.approx(0.7))]


def test_michael_gives_a_row_for_each_name_and_country(read):
    lines = [
        "# a comment\n",
        michael_line("?M", "Jun+Wei", {49: "7", 54: "1"}),
        michael_line("F", "Käte", {11: "A", 12: "7"}, "-"),
        michael_line("F", "Käte", {0: "7"}, "+"),
        michael_line("?", "Kiran", {50: "1"}),
        michael_line("1F", "Mary", {1: "9"}),
        michael_line("=", "Bill William", {0: "1"}),
    ]
    rows = read("michael_namdict", "nam_dict.txt", "".join(lines))
    assert rows.select("name", "sex", "share", "country").rows() == [
        ("Jun-Wei", "M", 0.8, None),
        ("Jun-Wei", "M", 0.8, "CN"),
        ("Kiran", "U", None, "IN"),
        ("Kiran", "U", None, "LK"),
        ("Käte", "F", None, "DE"),
        ("Mary", "F", None, "IE"),
    ]
    assert 0.0025 < rows["frequency"][-2] < 0.005


WGND_LAYOUTS = {
    "sources.csv": (
        "name,code,gender,wgt,nobs,src\nnan,US,F,.75,30,US_gov\nnan,NA,?,1.0000001,1,INT_web\n",
        [("nan", "F", 30, 0.75, "US", "us_ssa"), ("nan", "U", None, 1, "NA", "INT_web")],
    ),
    "code.csv.gz": (gzip.compress(b"name,code,gender,wgt\nida,,F,1\n"), [("ida", "F", None, 1, None, None)]),
    "ctry.tab": (
        'name\tcode\tgender\tgchar12\tgchar1\tgchar2\n"AL \\"B\\""\t"KS"\t"M"\t""\t""\t""\n',
        [('AL "B"', "M", None, None, "XK", None)],
    ),
    "noctry.csv": ('name,gender,gchar12,gchar1,gchar2\n"A, B",M,,,\n', [("A, B", "M", None, None, None, None)]),
    "source.csv": (
        "name,code,gender,src_FB,src_MichaelJ,src_US_SSA,gchar12\nKIM,US,?,,?F,B,\n",
        [("KIM", "F", None, None, "US", "michael_namdict"), ("KIM", "B", None, None, "US", "us_ssa")],
    ),
    "source.tab": (
        'name\tcode\tgender\tsrc_Tang2011\tsrc_Michael2007\tgender_concordance\n"AL"\t"US"\t"M"\t"M"\t""\t1\n',
        [("AL", "M", None, None, "US", "src_Tang2011")],
    ),
}


@pytest.mark.parametrize("name", WGND_LAYOUTS)
def test_every_wgnd_layout_is_read_from_the_mirror(settings, put, name):
    content, expected = WGND_LAYOUTS[name]
    put("wgnd2", name, content)
    assert raw_rows(settings, "wgnd2").drop("frequency", "birth_year").rows() == expected


def test_the_wgnd_layout_that_names_its_lists_is_preferred(settings, put):
    for name in ("code.csv.gz", "noctry.csv", "sources.csv"):
        put("wgnd2", name, WGND_LAYOUTS[name][0])
    assert raw_rows(settings, "wgnd2")["origin"].to_list() == ["us_ssa", "INT_web"]


A_TO_M = "name,code,gender,wgt\n" + "".join(f"{letter}{n},US,F,1\n" for letter in "abm" for n in range(4000))


@pytest.mark.parametrize(
    ("source_id", "name", "content", "cause"),
    [
        ("us_ssa", "names.zip", b"", "empty"),
        ("us_ssa", "names.zip", SSA[:-30], "cut short"),
        ("us_ssa", "names.zip", zipped({"yob1990.txt": ""}), "yob1990.txt is empty"),
        ("us_ssa", "names.zip", zipped({"other.txt": "Al,M,5"}), "no file name, zip member or sheet"),
        ("gb_ons", "2020girlsnames.xlsx", ONS[:-300], "cut short"),
        ("kr_scourt", "2010_boy.json", KOREAN[:-2], "cut short"),
        ("kr_scourt", "2010_boy.json", KOREAN.replace("건수", "n"), "no column '건수'"),
        ("gb_nrs", "a.csv", "yr,sex,FirstForename,number\n", "no rows"),
        ("gb_nrs", "a.csv", "yr,sex,Forename,number\n1974,B,Ian,3\n", "no column 'FirstForename'"),
        ("gb_nrs", "a.csv", "yr,sex,FirstForename,number\n1974,M,Ian,3\n", "should hold a sex.*'M'"),
        ("gb_nrs", "a.csv", "yr,sex,FirstForename,number\n1974,B,Ian,-3\n", "whole numbers.*'-3'"),
        ("wgnd2", "a.csv", "name,code,gender,weight\nida,US,F,1\n", "'weight'"),
        ("wgnd2", "a.csv", "name,code,sex,wgt\nida,US,F,1\n", "no column 'gender'"),
        ("wgnd2", "a.csv", "name,code,gender,wgt\nida,US,F,.9", "cut short"),
        ("wgnd2", "a.csv", A_TO_M, "cut short.*stop at 'm3999'"),
        ("wgnd2", "a.csv.gz", gzip.compress(A_TO_M.encode())[:-99], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_broken_file_fails_with_its_source_and_the_cause(read, source_id, name, content, cause):
    with pytest.raises(NameAtlasError, match=f"source {source_id}: .*{name}: .*{cause}"):
        read(source_id, name, content)

import polars as pl
import pytest
import xlsxwriter

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.user_tables import find_column, read_user_table

PLAIN = "First Name,Country\nJosé,NA\nNone,007\n"
ROWS = [("José", "NA"), ("None", "007")]


@pytest.fixture
def read(tmp_path):
    def run(content, **options):
        (tmp_path / "people [1].csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_user_table(tmp_path / "people [1].csv", ["first_name"], **options)

    return run


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        *(PLAIN.replace(",", separator) for separator in ";\t|"),
        *(PLAIN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",,\n")),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "windows-1252")),
        "Staff, by site, 2024\n\n" + PLAIN.replace(",", ";"),
        "sep=;\n" + PLAIN.replace(",", ";"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    table = read(content).rows
    assert table.rows() == ROWS
    assert find_column(table, "FIRST_NAME") == "First Name"


def test_a_legacy_encoding_is_mentioned_and_can_be_named(read):
    assert read(PLAIN).caution is None
    assert "windows-1252" in read(PLAIN.encode("windows-1252")).caution
    assert read("first name\nŁucja\n".encode("cp1250"), encoding="cp1250").rows.item() == "Łucja"


def test_garbled_names_are_refused(read):
    with pytest.raises(NameAtlasError, match=r"garbled, such as 'Ma³gorzata'.*encoding"):
        read("first name\nAnna\nMałgorzata\n".encode("cp1250"))


def test_a_single_column_may_hold_commas_and_quotes(read):
    assert read('first name\nDoe, Jo\nBob "Jr\nAl\n').rows.to_series().to_list() == ["Doe, Jo", 'Bob "Jr', "Al"]


def test_repeated_and_missing_headings_lose_no_column(read):
    assert read("first name,a,a,\nAl,1,2,3\n").rows.rows() == [("Al", "1", "2", "3")]


def test_a_workbook_is_read_from_the_sheet_that_has_the_headings(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "About this list")
        sheet = book.add_worksheet("People")
        for number, row in enumerate([["Staff"], [], ["First name", "Country"], *ROWS]):
            sheet.write_row(number, 1, row)
    assert read_user_table(tmp_path / "a.xlsx", ["first name"]).rows.rows() == ROWS
    with pytest.raises(NameAtlasError, match="no sheet 'Staff', only 'Cover', 'People'"):
        read_user_table(tmp_path / "a.xlsx", sheet="Staff")


def test_parquet_is_read_as_text(tmp_path):
    pl.DataFrame({"name": ["Al"], "n": [5]}).write_parquet(tmp_path / "a.parquet")
    assert read_user_table(tmp_path / "a.parquet").rows.rows() == [("Al", "5")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("\ufeff\n", "it is empty"),
        (b"PK\x03\x04\0\0\0", "not a text table"),
        ("first name,n\nAl,5\nJo,1,234\n", "row 3 has more cells than the header"),
        ('first name,n\nAl,5\n"Jo,1\nEd,2\n', "row 3 has a quote"),
    ],
)
def test_a_file_that_cannot_be_read_safely_is_refused(read, content, cause):
    with pytest.raises(NameAtlasError, match=f"people.*{cause}"):
        read(content)

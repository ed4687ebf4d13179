import zipfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from support.mirror import DRIFTING_NAME, FEMALE_NAME, MALE_NAME

from nameatlas.scoring.batches import SCORE_COLUMNS
from nameatlas.warehouse.formats import parquet, workbook_writer
from nameatlas.warehouse.formats.workbook import Workbook

SUFFIXES = ("csv", "tsv", "xlsx", "parquet", "jsonl")
SHEET = [
    ["Name", "Country", "Date of birth", "Zip", "Note"],
    [DRIFTING_NAME, "US", date(1930, 5, 17), "00123", '=HYPERLINK("x")'],
    [DRIFTING_NAME, "US", datetime(2020, 1, 2, 3, 4), 456, True],
    [FEMALE_NAME, "NA", "unknown", 0.1 + 0.7, time(9, 30)],
]
ARROW = pa.table(
    {
        "name": pa.array([MALE_NAME, FEMALE_NAME, None]).dictionary_encode(),
        "small": pa.array([1, None, 3], pa.int8()),
        "big": [2**62 + 1, 0, None],
        "price": [Decimal("1.10"), None, Decimal("2.00")],
        "ratio": [float("nan"), float("inf"), 0.5],
        "seen": [datetime(2020, 1, 2, tzinfo=UTC)] * 3,
        "founded": [date(1850, 1, 1)] * 3,
        "took": [timedelta(seconds=5)] * 3,
        "tags": [["a"], [], None],
        "pairs": pa.array([[("k", 1)], [], None], pa.map_(pa.string(), pa.int32())),
        "bytes": [b"\xff", b"", None],
        "nothing": pa.nulls(3),
    },
    metadata={"origin": "a test"},
)


def save_workbook(rows, above=()):
    options = {"strings_to_formulas": False, "default_date_format": "dd/mm/yyyy hh:mm"}
    with xlsxwriter.Workbook("in.xlsx", options) as book:
        book.add_worksheet("Cover").write(0, 0, "About this list")
        sheet = book.add_worksheet("People")
        for number, row in enumerate([*above, *rows]):
            sheet.write_row(number, 0, row)
    return "in.xlsx"


def sheet_rows(path):
    return Workbook(Path(path).read_bytes()).rows("Sheet1")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_format_is_written_and_read_again_even_from_standard_input(run, suffix):
    Path("in.csv").write_text(f"id,name,country\n007,{MALE_NAME},NA\n,{FEMALE_NAME},\n")
    first = run("predict", "in.csv")
    assert run("predict", "in.csv", "-o", f"out.{suffix}").out == ""
    again = run("predict", f"out.{suffix}")
    assert [row[:10] for row in again.grid] == first.grid
    assert again.column("maleness_1") == first.column("maleness")
    assert run("predict", "-", stdin=Path(f"out.{suffix}").read_bytes()).out == again.out


def test_each_cell_of_a_workbook_keeps_its_own_type_and_no_text_becomes_a_formula(run):
    result = run("predict", save_workbook(SHEET, above=[["Staff"], []]), "-o", "out.xlsx")
    assert "sheet 'People'" in result.err and "1 row above the header" in result.err
    assert [row[:5] for row in sheet_rows("out.xlsx")] == SHEET
    with zipfile.ZipFile("out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_excel_dates_serve_as_birth_years(run):
    result = run("predict", save_workbook(SHEET))
    assert result.column("perceived_gender") == ["male", "female", "female"]
    assert result.column("Date of birth") == ["1930-05-17", "2020-01-02 03:04:00", "unknown"]


def test_parquet_keeps_its_types_and_metadata_across_batches(run, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_ROWS", 2)
    pq.write_table(ARROW, "in.parquet")
    run("predict", "in.parquet", "-o", "out.parquet")
    before, after = pq.read_table("in.parquet"), pq.read_table("out.parquet")
    content_id = after.schema.metadata[b"nameatlas_content_id"]
    expected = before.schema.with_metadata(before.schema.metadata | {b"nameatlas_content_id": content_id})
    assert after.drop_columns(list(SCORE_COLUMNS)).schema.equals(expected, check_metadata=True)
    assert repr(after.select(before.column_names).to_pylist()) == repr(before.to_pylist())
    assert after["perceived_gender"].to_pylist() == ["male", "female", None]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_what_another_format_cannot_hold_exactly_becomes_text(run, suffix):
    pq.write_table(ARROW, "in.parquet")
    run("predict", "in.parquet", "-o", f"out.{suffix}")
    back = run("predict", f"out.{suffix}")
    first = dict(zip(*back.grid[:2], strict=True))
    assert (first["big"], first["tags"], first["bytes"]) == (str(2**62 + 1), '["a"]', "ff")
    assert (first["founded"], first["seen"][-6:]) == ("1850-01-01", "+00:00")


@pytest.mark.parametrize("suffix", SUFFIXES[:-1])
def test_a_table_without_rows_keeps_its_columns(run, suffix):
    pl.DataFrame(schema={"name": pl.String}).write_parquet("in.parquet")
    run("predict", "in.parquet", "-o", f"out.{suffix}")
    assert run("predict", f"out.{suffix}").grid[0][:8] == ["name", *SCORE_COLUMNS]


@pytest.mark.parametrize(
    ("content", "limit"),
    [("Al\n" * (workbook_writer.MAX_ROWS + 1), "1,048,575 rows"), ("a" * 40_000, "32,767 characters")],
    ids=["rows", "characters"],
)
def test_what_a_sheet_cannot_hold_is_refused(run, content, limit):
    Path("in.csv").write_text(f"name\n{content}")
    result = run("predict", "in.csv", "-o", "out.xlsx")
    assert result.status == 1 and limit in result.err
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_a_workbook_is_not_written_over(run):
    before = Path(save_workbook(SHEET)).read_bytes()
    assert "other sheets" in run("predict", "in.xlsx", "-o", "in.xlsx").err
    assert Path("in.xlsx").read_bytes() == before


@pytest.mark.parametrize("corner", ["CL1048576", "XFD1048576"])
def test_a_far_cell_is_refused_but_far_formatting_is_not(run, corner):
    for value, status in (("x", 1), (None, 0)):
        with xlsxwriter.Workbook("in.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["name", MALE_NAME])
            sheet.write(corner, value, book.add_format({"bold": True}))
        result = run("predict", "in.xlsx")
        assert result.status == status and ("too large" in result.err) == bool(status)


@pytest.mark.parametrize(("gap", "status"), [(1, 0), (1_000_000, 1)])
def test_a_far_cell_is_refused_in_open_document_too(run, gap, status):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = "<table:table-row>{}" + cell + "</table:table-row>"
    empty = '<table:table-cell table:number-columns-repeated="900"/>'
    blank = f'<table:table-row table:number-rows-repeated="{gap}">{empty}</table:table-row>'
    rows = row.format("", "name") + row.format("", MALE_NAME) + blank + row.format(empty, "x")
    with zipfile.ZipFile("in.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    result = run("predict", "in.ods")
    assert result.status == status and ("too large" in result.err) == bool(status)


def test_parquet_parts_are_one_table_with_all_their_columns(run):
    for year, part in {2023: {"name": [MALE_NAME]}, 2024: {"name": [FEMALE_NAME], "late": [1]}}.items():
        Path(f"parts/year={year}").mkdir(parents=True)
        pq.write_table(pa.table(part), f"parts/year={year}/0.parquet")
    Path("parts/_SUCCESS").touch()
    files = sorted(Path().glob("parts/*/*"))
    for given in (["parts"], ["parts/*/*.parquet"], files):
        result = run("predict", *given)
        assert [result.column(each) for each in ("year", "late")] == [["2023", "2024"], ["", "1"]]
    assert "give -o another name" in run("predict", "parts", "-o", files[0]).err

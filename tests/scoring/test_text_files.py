import csv
import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.mirror import FEMALE_NAME, MALE_NAME, SPLIT_NAME

from nameatlas.scoring.batches import SCORE_COLUMNS
from nameatlas.warehouse.formats import text
from nameatlas.warehouse.formats.reading import Reading, open_table

PLAIN = f"id,name,country\n007,{SPLIT_NAME} Rossé,IT\n1.10,{SPLIT_NAME},DE\nNone,,NA\n"
CELLS = [["007", f"{SPLIT_NAME} Rossé", "IT"], ["1.10", SPLIT_NAME, "DE"], ["None", "", "NA"]]


def saved(content, name="people [1].csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        *(PLAIN.replace(",", separator) for separator in ";\t"),
        *(PLAIN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", "\n  \n")),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "windows-1252")),
        PLAIN.rstrip().replace("\n", "\r") + "\n",
        PLAIN.replace("\n", "\r", 2),
        gzip.compress(PLAIN.encode()),
        "Authors, 2024\n\n" + PLAIN,
        "Author,Jo Doe\n" + PLAIN,
    ],
)
def test_every_cell_comes_back_however_the_file_was_saved(run, content):
    result = run("predict", saved(content))
    assert result.grid[0] == ["id", "name", "country", *SCORE_COLUMNS]
    assert [row[:3] for row in result.grid[1:]] == CELLS
    assert result.column("perceived_gender") == ["male", "female", ""]
    assert result.column("country_code") == ["IT", "DE", "NA"]


def test_repeated_empty_and_odd_headings_come_back(run):
    result = run("predict", saved(f"name,a,a,,*,^a.*$,\n{MALE_NAME},1,2,3,4,5,\n"))
    assert [row[:7] for row in result.grid] == [["name", "a", "a", "", "*", "^a.*$", ""], [MALE_NAME, *"12345", ""]]


def test_a_row_of_empty_cells_is_a_row_but_a_blank_line_is_not(run):
    assert run("predict", saved('name,n\n,\n\n"a\n\nb",1\n\n')).column("name") == ["", "a\n\nb"]


def test_a_blank_line_in_a_single_column_is_a_row(run):
    result = run("predict", saved(f"name\nDoe, {MALE_NAME}\n\n{FEMALE_NAME}\n"))
    assert result.column("perceived_gender") == ["male", "", "female"]


def test_a_header_alone_gives_a_header(run):
    assert run("predict", saved("name,n\n")).grid == [["name", "n", *SCORE_COLUMNS]]


def test_an_encoding_that_was_assumed_is_mentioned_and_its_file_never_replaced(run):
    content = "name\nSæþór Guðmundsson\nBent Høie\nMª Conceição\nNiccolò Lefèvre\nSinéad O’Brien\n".encode("cp1252")
    result = run("predict", saved(content))
    assert result.status == 0 and "windows-1252" in result.err
    assert "give -o another name" in run("predict", saved(content, "a.csv"), "-o", "a.csv").err
    assert Path("a.csv").read_bytes() == content


@pytest.mark.parametrize(
    ("heading", "name", "encoding"),
    [
        ("name", "Łucja", "cp1250"),
        ("name", "Zdeněk", "cp1250"),
        ("name", "Ayşe", "cp1254"),
        ("name", "Никита", "cp1251"),
        ("Имя", "Ольга", "cp1251"),
        ("name", "张伟", "gbk"),
        ("name", "山田花子", "cp932"),
    ],
)
def test_garbled_names_stop_the_run_until_the_encoding_is_named(run, heading, name, encoding):
    file = saved(f"{heading}\n{name}\n".encode(encoding))
    result = run("predict", file)
    assert (result.status, result.out) == (1, "") and "garbled" in result.err and "--encoding" in result.err
    assert run("predict", file, "--encoding", encoding).column(heading) == [name]


@pytest.mark.parametrize("block", [12, 1000])
def test_a_line_in_another_encoding_is_named(run, monkeypatch, block):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", block)
    result = run("predict", saved("name\nRenée\nAl\n".encode() + "José\n".encode("cp1252")))
    assert result.status == 1 and "line 4 is not" in result.err


@pytest.mark.parametrize("heading", ["name", "who"])
def test_a_row_with_the_words_of_a_header_is_data(run, heading):
    rows = [[MALE_NAME, "singer", ""], [FEMALE_NAME, "author", "country"], [MALE_NAME, "member", "pop"]]
    result = run("predict", saved("".join(f"{','.join(row)}\n" for row in [[heading, "role", "genre"], *rows])))
    assert [row[:3] for row in result.grid[1:]] == rows


@pytest.mark.parametrize("above", ["Exported,2024-01-02\n", "Source:,HR\n", "Staff,list\n\n"])
def test_details_above_a_table_as_narrow_as_they_are_left_out(run, above):
    assert run("predict", saved(f"{above}name,team\n{MALE_NAME},a\n")).column("team") == ["a"]


def test_names_with_commas_stay_one_column_under_any_heading(run):
    assert run("predict", saved(f"Guest List\nDoe, {MALE_NAME}\n")).column("Guest List") == [f"Doe, {MALE_NAME}"]


def test_a_file_without_a_header_is_read_on_request_and_not_before(run):
    for content in (f"{MALE_NAME} Doe\n{FEMALE_NAME} Doe\n", f"{MALE_NAME} Doe;author\n{FEMALE_NAME} Doe;editor\n"):
        refused = run("predict", saved(content))
        assert refused.status == 1 and "--no-header" in refused.err
        result = run("predict", saved(content), "--no-header")
        assert result.grid[0][0] == "1" and result.column("perceived_gender") == ["male", "female"]


def test_quotes_are_text_between_tabs_where_they_could_not_be_quoting(run):
    titles = ['"Dead" zones', '"Opened here', 'closed here"']
    result = run("predict", saved("name\tTI\n" + "".join(f"Al\t{title}\t\n" for title in titles)))
    assert result.column("TI") == titles


def test_separators_inside_a_cell_decide_nothing(run):
    cell = "a; b; c; " + "," * 800 + "x" * 200_000
    result = run("predict", saved(f'"who","note"\n"Al","{cell}"\nBob "Jr,\n'), "--name", "who")
    assert result.column("note") == [cell, ""]


def test_what_is_appended_never_starts_a_formula(run):
    names = ["=1+1", "=cmd|' /C calc'!A0", "+Bramor", "-Bramor", "@SUM(A1)", "=Zzyx", "-Zzyx", "\t=Zzyx"]
    result = run("predict", saved("name,country\n" + "".join(f"{name},{name}\n" for name in names)))
    assert result.column("name") == names
    assert not [cell for row in result.grid for cell in row[2:] if cell.startswith(tuple("=+-@\t\r"))]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "it is empty"),
        ("a.csv", "name,n\nAl,5\nDoe, Jo,1\n", "row 3 has more cells than the header"),
        ("a.csv", 'name,n\nAl,5\n"Jo,1\nEd,2\n', "row 3 has a quote"),
        ("a.jsonl", '{"name": "Al"}\n\n{"name":\n', "line 3 is not a JSON object"),
        ("a.json", '[{"name": "Al"}]', "one whole object on each line"),
        ("a.jsonl", '{"name": ' + "[" * 2000 + "]" * 2000 + "}", "too deeply"),
        ("a.jsonl", "".join(f'{{"{key}": 1}}\n' for key in range(5000)), "too large"),
        ("a.csv", "name" + "," * 20_000 + "\nAl\n", "the limit is 16,384"),
        ("a.csv", "name" + "," * 5000 + "\n" + "Al\n" * 5000, "too large"),
        ("a.csv.gz", gzip.compress(b"name\nAl\n")[:-9], "cut short"),
        ("a.xlsx", "name\nAl\n", "not a workbook"),
        ("a.parquet", "name\nAl\n", "not Parquet"),
    ],
    ids=lambda value: ascii(value[:20]) if isinstance(value, str) else None,
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(run, name, content, cause):
    result = run("predict", saved(content, name))
    assert (result.status, result.out) == (1, "")
    assert f"can't read {name}" in result.err and cause in result.err


def test_json_lines_come_back_as_they_were_written(run):
    lines = [
        f'{{"name": "{MALE_NAME}", "id": 12345678901234567890123, "price": 1.10, "tags": [1, "a"]}}',
        f'{{"id": "007", "name": "{FEMALE_NAME}", "maleness": {{"mine": true}}}}',
        "{}",
    ]
    run("predict", saved("\n".join(lines), "a.jsonl"), "-o", "b.jsonl")
    written = Path("b.jsonl").read_text().splitlines()
    assert all(new.startswith(old[:-1]) for old, new in zip(lines, written, strict=True))
    assert [json.loads(line)["perceived_gender"] for line in written] == ["male", "female", None]
    as_csv = run("predict", "a.jsonl")
    assert as_csv.column("id") == ["12345678901234567890123", "007", ""]
    assert as_csv.column("tags") == ['[1, "a"]', "", ""]


def test_a_key_that_first_appears_in_a_later_block_gets_a_column(run, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 20)
    file = saved('{"name": "Al", "n": 1}\n' * 2 + '{"name": "Jo", "n": "x", "late": 2}\n', "a.jsonl")
    result = run("predict", file)
    assert (result.column("n"), result.column("late")) == (["1", "1", "x"], ["", "", "2"])


CELL = st.text(st.sampled_from('ab é,;"\n\r\t0名'), max_size=6)


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(CELL, CELL, CELL), max_size=12), st.sampled_from(",;\t"), st.integers(20, 60))
def test_cells_survive_wherever_the_blocks_end(tmp_path, monkeypatch, rows, separator, block):
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", block)
    csv.writer(content := io.StringIO(), delimiter=separator).writerows([("name", "b", "c"), *rows])
    with open_table([saved(content.getvalue(), tmp_path / "a.csv")], Reading(["name"])) as table:
        assert [row for batch in table.batches for row in batch.rows.fill_null("").rows()] == rows

import codecs
import stat
from pathlib import Path

import pytest
from support.mirror import FEMALE_NAME, MALE_NAME

from nameatlas.warehouse.formats import text

PEOPLE = "name,n\n" + f"{MALE_NAME},1\n{FEMALE_NAME},2\n" * 10


@pytest.fixture
def people(released, monkeypatch):
    """A file of several batches."""
    monkeypatch.setattr(text, "BLOCK_CHARACTERS", 80)
    (path := Path("people.csv")).write_text(PEOPLE)
    return path


def test_the_output_may_be_the_input_which_keeps_its_permissions_and_links(run, people):
    expected = run("predict", people).out
    people.chmod(0o600)
    Path("link.csv").symlink_to(people)
    assert "Wrote 20 rows" in run("predict", people, "-o", "link.csv").err
    assert people.read_text() == expected
    assert stat.S_IMODE(people.stat().st_mode) == 0o600 and Path("link.csv").is_symlink()


def test_a_fault_late_in_the_input_leaves_the_old_output(run, people):
    people.write_text(PEOPLE + "Doe, Jo,3\n")
    Path("out.csv").write_text("old")
    assert "row 22 has more cells" in run("predict", people, "-o", "out.csv").err
    assert Path("out.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["out.csv", "people.csv"]


@pytest.mark.parametrize(("command", "content"), [("predict", "Staff list\n" + PEOPLE), ("share", PEOPLE)])
def test_the_input_is_not_replaced_by_less_than_it_held(run, people, command, content):
    people.write_text(content)
    assert "give -o another name" in run(command, people, "-o", people).err
    assert people.read_text() == content


def test_an_output_of_no_known_format_is_refused(run, people):
    assert ".parquet" in run("predict", people, "-o", "out.xls").err
    assert not Path("out.xls").exists()


def test_a_file_keeps_the_byte_order_mark_that_excel_needs(run, people):
    people.write_text(PEOPLE, encoding="utf-8-sig")
    run("predict", people, "-o", "out.csv")
    assert Path("out.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"name,n,")


def test_a_terminal_gets_a_table_in_which_cells_stay_text(run, people):
    people.write_text(f"name,note\n{MALE_NAME},\x1b]0;title\x07[red]:smile:\n")
    shown = run("predict", people, terminal=True).out
    assert r"\x1b]0;title\x07[red]:smile:" in shown and "\x1b]" not in shown
    assert "perceived_gender" in shown and "," not in shown


def test_a_terminal_is_told_that_rows_are_left_out(run):
    result = run("predict", "-", stdin=b"name\n" + b"Al\n" * 500, terminal=True)
    assert "first 200 rows" in result.err

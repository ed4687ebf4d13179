import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest
from support.mirror import MALE_NAME

HEAVY = {"dagster", "tensorflow", "great_expectations", "umap", "pandas", "pyarrow", "numpy"}


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"duckdb", "polars"}),
        (["lookup", MALE_NAME], {"polars"}),
        (["sql", "SELECT now(), count(*) FROM predictions"], {"polars"}),
        (["predict", "people.csv"], set()),
        (["share", "people.csv", "--by", "team"], set()),
    ],
)
def test_a_command_loads_only_what_it_needs(released, arguments, unwanted):
    Path("people.csv").write_text(f"name,team\n{MALE_NAME},a\n")
    command = [sys.executable, "-X", "importtime", "-m", "nameatlas", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    if duckdb.__version__.startswith("1.") and arguments[0] in ("predict", "share"):
        loaded -= {"pandas", "pyarrow", "numpy"}  # it loads them to read any frame
    assert "argparse" in loaded and not loaded & (HEAVY | unwanted)


def test_a_reader_that_stops_early_causes_no_complaint(released):
    Path("people.csv").write_text("name\n" + f"{MALE_NAME}\n" * 50_000)
    command = [sys.executable, "-m", "nameatlas", "predict", "people.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("name,")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("Reading 'name' as name.\n", 0)


def test_lookup_takes_a_name_in_several_words_and_keeps_it_out_of_the_query(run):
    assert run("lookup", "Dr.", MALE_NAME, "O'Neil").column("perceived_gender") == ["male"]
    assert "unknown country" in run("lookup", MALE_NAME, "--country", "'); DROP TABLE x; --").column("reason")[0]


def test_sql_prints_the_last_statements_rows(run):
    query = "CREATE TEMP TABLE t AS SELECT 'a,é' AS x; SELECT x, NULL AS x, [1, 2] AS y FROM t;"
    assert run("sql", query).grid == [["x", "x", "y"], ["a,é", "", "[1, 2]"]]
    assert run("sql", "-", stdin=b"FROM range(25000)").column("range")[-1] == "24999"
    assert run("sql", "SET threads = 1").out == ""


@pytest.mark.parametrize(
    ("query", "cause"), [("SELEC 1", "syntax error"), ("DROP TABLE predictions", "read-only"), (" ", "empty")]
)
def test_sql_reports_a_mistake(run, query, cause):
    result = run("sql", query)
    assert (result.status, result.out) == (1, "") and cause in result.err


@pytest.mark.parametrize("command", ["predict", "share", "lookup"])
def test_without_predictions_a_command_says_how_to_build_them(run, tmp_path, monkeypatch, command):
    monkeypatch.setenv("NAMEATLAS_HOME", str(tmp_path))
    assert "nameatlas build predictions" in run(command, "-", stdin=b"name\nAl\n").err
    duckdb.connect(tmp_path / "nameatlas.duckdb").close()
    assert "nameatlas build predictions" in run(command, "-", stdin=b"name\nAl\n").err


def test_ctrl_c_ends_a_query_quietly(released):
    query = "COPY (SELECT 1) TO 'started.csv'; SELECT count(*) FROM range(10000000000000)"
    process = subprocess.Popen([sys.executable, "-m", "nameatlas", "sql", query], stderr=subprocess.PIPE, text=True)
    try:
        while not Path("started.csv").exists() and process.poll() is None:
            time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == ("", -signal.SIGINT)
    finally:
        process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_run_and_leaves_no_draft(released, number):
    Path("people.csv").write_text("name\n" + f"{MALE_NAME}\n" * 200_000)
    command = [sys.executable, "-m", "nameatlas", "predict", "people.csv", "-o", "out.xlsx"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not list(Path().glob(".draft*")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
    assert process.returncode == 128 + number and [path.name for path in Path().iterdir()] == ["people.csv"]

import re
from pathlib import Path

import duckdb

MANUAL = (Path(__file__).parents[2] / "docs" / "scoring.md").read_text(encoding="utf-8")


def examples(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL))


def test_the_sql_recipes_run(released):
    Path("nameatlas.duckdb").symlink_to(released)
    with duckdb.connect() as connection:
        assert all(0 < score < 1 for score in connection.execute(examples("sql")).fetchall()[0])
        connection.execute(
            "CREATE OR REPLACE TEMP VIEW nameatlas_input AS "
            "SELECT name, {'year': year, 'field': 'law'} AS cohort FROM memory.authors"
        )
        assert [row[0]["year"] for row in connection.sql("FROM atlas.female_shares").fetchall()] == [2023, 2024]


def test_the_python_example_runs(released, capsys):
    exec(examples("python"), {})
    assert "maleness" in capsys.readouterr().out

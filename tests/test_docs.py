import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import nameatlas
from nameatlas.pipelines.dictionary import dictionary

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs/tables.md").read_text(encoding="utf-8") == dictionary()


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture
def real_home(monkeypatch, tmp_path):
    monkeypatch.setenv("NAMEATLAS_HOME", os.environ["NAMEATLAS_TEST_HOME"])
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nameatlas.duckdb").symlink_to(Path(os.environ["NAMEATLAS_HOME"]) / "nameatlas.duckdb")


@pytest.mark.real_data
def test_every_recipe_finds_rows(real_home):
    with nameatlas.connect() as release:
        assert all(release.execute(recipe).fetchall() for recipe in blocks("docs/recipes.md", "sql"))


@pytest.mark.real_data
def test_the_readmes_examples_run_and_give_what_it_shows(real_home):
    def words(csv):
        return re.sub(r"\d\.\d+", "", csv)  # a score's last digits vary with the processor

    people, shown = blocks("README.md", "csv")
    Path("authors.csv").write_text(people, encoding="utf-8")
    for commands in blocks("README.md", "sh"):
        if commands.startswith("nameatlas"):
            subprocess.run(["sh", "-ec", commands], check=True)
    assert words(Path("scored.csv").read_text(encoding="utf-8")) == words(shown)
    for code in blocks("README.md", "python"):
        subprocess.run([sys.executable, "-c", code], check=True)
    attached = "import duckdb, sys; assert duckdb.connect().execute(sys.argv[1]).fetchall()"
    subprocess.run([sys.executable, "-c", attached, *blocks("README.md", "sql")], check=True)

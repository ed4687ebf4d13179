"""Step versions, as a fresh process finds them in a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from nameatlas.assets import step
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps import versions as tracing

ROOT = Path(__file__).parents[2]
PRINT_VERSIONS = """
import json
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.settings import Settings
print(json.dumps({name: step.version({}, None) for name, step in graph(Settings()).steps.items()}))
"""


def installed_copy(folder):
    shutil.copytree(ROOT / "nameatlas", folder / "nameatlas")
    for package in ("warehouse", "models", "assets", "pipelines"):
        shutil.copytree(ROOT / package, folder / "nameatlas" / package)
    return folder


def versions(site):
    environment = os.environ | {"PYTHONPATH": str(site)}
    return json.loads(subprocess.check_output([sys.executable, "-P", "-c", PRINT_VERSIONS], env=environment))


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return versions(installed_copy(tmp_path_factory.mktemp("site")))


@pytest.fixture
def site(tmp_path):
    return installed_copy(tmp_path)


def edit(site, file, old, new):
    path = site / "nameatlas" / file
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")


def changed(before, site):
    return {name for name, version in versions(site).items() if version != before[name]}


def test_comments_and_descriptions_rebuild_nothing(before, site):
    edit(site, "warehouse/tables/columns.py", "FOLDS = ", "# A remark.\nFOLDS = ")
    edit(site, "warehouse/tables/columns.py", "The source's id", "The id of the source")
    edit(site, "warehouse/tables/evidence.py", "Every usable statement", "Each usable statement")
    edit(site, "warehouse/evidence/folds.py", "Each name's fold.", "The fold of each name.")
    edit(site, "warehouse/evidence/targets.sql", "WITH votes AS (", "-- It's a remark.\nWITH votes\nAS (")
    edit(site, "warehouse/names/cultures.toml", "[english]", "# A remark.\n[english]")
    assert changed(before, site) == set()


@pytest.mark.parametrize(
    ("file", "old", "new", "rebuilt"),
    [
        ("warehouse/evidence/targets.sql", "avg(vote)", "median(vote)", "targets"),
        ("warehouse/tables/columns.py", "FOLDS = 10", "FOLDS = 20", "names"),
        ("models/maleness/ngrams.py", "_EPOCHS = 8", "_EPOCHS = 9", "ngram_weights"),
    ],
)
def test_a_change_of_logic_rebuilds_the_steps_that_reach_it(before, site, file, old, new, rebuilt):
    edit(site, file, old, new)
    found = changed(before, site)
    assert rebuilt in found
    assert "raw_us_ssa" not in found


@pytest.mark.parametrize(
    ("library", "rebuilt"),
    [("nameparser", "_na_roles"), ("pycountry", "countries"), ("anyascii", "names"), ("duckdb", "targets")],
)
def test_an_upgrade_rebuilds_the_steps_that_use_the_library(tmp_path, monkeypatch, library, rebuilt):
    steps = graph(Settings()).steps
    before = {name: steps[name].code_version for name in (rebuilt, "raw_us_ssa")}
    (tmp_path / f"{library}-99.dist-info").mkdir()
    (tmp_path / f"{library}-99.dist-info/METADATA").write_text(f"Metadata-Version: 2.1\nName: {library}\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    for remembering in ("_read", "_library_versions"):
        monkeypatch.setattr(tracing, remembering, cache(getattr(tracing, remembering).__wrapped__))
    monkeypatch.setattr(step, "code_version", tracing.code_version.__wrapped__)
    assert steps[rebuilt].code_version != before[rebuilt]
    assert library != "nameparser" or steps["raw_us_ssa"].code_version == before["raw_us_ssa"]

"""Installed away from the checkout, it still has every file that it needs to build, export and score."""

import csv
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support.mirror import small_environment

pytestmark = pytest.mark.services
ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_builds_exports_and_scores(origin, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    source = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source], check=True)
        (source,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    subprocess.run([*pip, "--python", tmp_path / "env/bin/python", "install", "--no-deps", source], check=True)
    # The dependencies are borrowed. A folder named in a .pth file doesn't bring its own editable installs along.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    folder = tmp_path / "données [2027] de l'équipe"
    options = {"env": small_environment(folder), "cwd": folder, "check": True, "text": True, "stdout": subprocess.PIPE}
    command = tmp_path / "env/bin/nameatlas"
    subprocess.run([command, "build", "predictions"], **options)
    subprocess.run([command, "export", "names.duckdb"], **options)
    shutil.rmtree(folder / "home")
    (folder / "people.csv").write_text("name,country\nAndrevi Kol,DE\nAndrevi Kol,IT\n")
    scored = subprocess.run([command, "predict", "people.csv", "--release", "names.duckdb"], **options).stdout
    assert [row["perceived_gender"] for row in csv.DictReader(scored.splitlines())] == ["female", "male"]
    assert (packages / "nameatlas/web/static/style.css").exists()

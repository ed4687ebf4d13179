"""docs/operations.md says what the product does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest
import yaml
from support.mirror import small_environment

from nameatlas.pipelines.graph import graph
from nameatlas.pipelines.jobs import job_definitions
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.settings import KEYS, Settings

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/operations.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", MANUAL.partition("## Settings")[2], re.MULTILINE))
    assert listed.keys() == KEYS.keys()
    literal = {key: text.strip("`") for key, text in listed.items() if text.startswith("`")}
    assert Settings().overridden(**literal) == Settings()


def test_the_configuration_examples_load(tmp_path):
    launchpad, workspace = map(yaml.safe_load, blocks("yaml"))
    assert workspace == yaml.safe_load((ROOT / "workspace.yaml").read_text())
    assert dg.validate_run_config(
        job_definitions(graph(Settings()), Settings()).resolve_job_def("build_all"), launchpad
    )
    (tmp_path / "nameatlas.toml").write_text(*blocks("toml"))
    assert Settings.load(folder=tmp_path).executor == "celery"


@pytest.mark.services
def test_the_commands_run_in_the_order_given(small_release, tmp_path):
    folder = shutil.copytree(small_release.folder, tmp_path / "world", symlinks=True)
    # Another setting makes a second release, for `diff` and `rollback`.
    environment = small_environment(folder, grid_names=120)
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    commands = [["sh", "-ec", block] for block in blocks("sh")] + [[sys.executable, "-c", *blocks("python")]]
    for command in commands:
        result = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
        assert result.returncode == 0, f"{command[-1]}\n{result.stderr}"
    assert "raw_staff" in Archive(folder / "home").require_current().records

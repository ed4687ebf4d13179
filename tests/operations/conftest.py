import shutil
import sys

import pytest
from support.toy_graph import toy_settings
from support.toy_runs import environment, run_steps

from nameatlas.pipelines.instance import instance_folder
from nameatlas.warehouse.steps import expectations


@pytest.fixture(autouse=True)
def spare_the_captured_stream():
    """A Dagster run closes every log handler, and TensorFlow's would take pytest's stream with it."""
    if absl := sys.modules.get("absl.logging"):
        absl.get_absl_handler().python_handler.stream = sys.__stderr__


@pytest.fixture(scope="session")
def validate_once():
    """Toy builds write the same few tables again and again, and Great Expectations takes nine tenths of their time."""
    validate, verdicts = expectations.validate, {}

    def remembering(table, rows, **options):
        frame = rows.collect()
        key = repr((table, frame.schema, frame.rows(), options))
        if key not in verdicts:
            verdicts[key] = validate(table, rows, **options)
        return list(verdicts[key])

    return remembering


@pytest.fixture(scope="session")
def first_toy_release(tmp_path_factory):
    settings = toy_settings(tmp_path_factory.mktemp("toy"))
    run_steps(settings)
    instance_folder(settings)  # made once, and copied
    return settings


@pytest.fixture
def unbuilt(tmp_path, monkeypatch, validate_once):
    """The toy graph's settings, which the command line sees too."""
    monkeypatch.setattr(expectations, "validate", validate_once)
    settings = toy_settings(tmp_path)
    for name, value in environment(settings).items():
        monkeypatch.setenv(name, value)
    return settings


@pytest.fixture
def toy(first_toy_release, unbuilt):
    """The same, with every part published as release 1."""
    shutil.copytree(first_toy_release.home, unbuilt.home, symlinks=True)
    return unbuilt

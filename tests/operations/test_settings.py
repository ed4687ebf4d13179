import json
from pathlib import Path

import pytest

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "nameatlas.toml"


def test_flags_win_over_the_environment_which_wins_over_the_file(settings_file, monkeypatch):
    settings_file.write_text('seed = 1\ngrid_names = 1\nkeep_releases = 1\nmirror = "lists"')
    monkeypatch.delenv("NAMEATLAS_MIRROR")
    monkeypatch.setenv("NAMEATLAS_SEED", "2")
    monkeypatch.setenv("NAMEATLAS_GRID_NAMES", "2")
    monkeypatch.setenv("NAMEATLAS_EXCLUDE", "a, b,")
    settings = Settings.load(seed=3, strict=None)
    assert (settings.seed, settings.grid_names, settings.keep_releases) == (3, 2, 1)
    assert (settings.exclude, settings.mirror) == (("a", "b"), settings_file.parent / "lists")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sed = 1", "unknown setting sed"),
        ("seed = ", "not valid TOML"),
        ("seed = 1.5", "a whole number from 0"),
        ("keep_releases = -1", "a whole number from 0"),
        ("max_moved_answers = nan", "a number from 0"),
        ('strict = "perhaps"', "true or false"),
        ('executor = "spark"', "in_process or celery"),
    ],
)
def test_a_bad_setting_is_explained(settings_file, line, message):
    settings_file.write_text(line)
    with pytest.raises(NameAtlasError, match=message):
        Settings.load()


def test_settings_travel_as_json_without_their_secrets():
    plain = Settings(home=Path("/a b"), exclude=("x",), full=True, sources={"mine": {"file": "a.csv"}})
    secret = plain.overridden(webhook_url="http://127.0.0.1/hunter2", instance_url="postgresql://hunter2")
    text = json.dumps(secret.without_secrets())
    assert "hunter2" not in text + repr(secret)
    assert Settings().overridden(**json.loads(text)) == plain

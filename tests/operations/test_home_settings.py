"""A build from another folder or shell, as under cron."""

import shutil

import pytest
from support.toy_runs import run_steps

from nameatlas.assets.home_settings import MEMORY_FILE, build_settings, describe_settings, home_settings, remember
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings

TEAM = 'licences = "permissive"\n[sources.staff]\nfile = "staff.csv"\n'


@pytest.fixture
def go_to(tmp_path, monkeypatch):
    """Changes into a folder, after writing its settings file if there is one."""

    def go(name, settings=None):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        if settings is not None:
            (folder / "nameatlas.toml").write_text(settings)
        monkeypatch.chdir(folder)
        return folder

    return go


def test_a_release_makes_the_home_follow_its_file_from_anywhere(unbuilt, go_to):
    team = go_to("team", TEAM)
    run_steps(build_settings(), "features")
    go_to("cron")
    settings = build_settings()
    assert (settings.licences, list(settings.sources), settings.folder) == ("permissive", ["staff"], team)
    assert describe_settings(settings) == [f"Settings from {team / 'nameatlas.toml'}"]
    (team / "nameatlas.toml").write_text("seed = 3")
    assert (build_settings().licences, build_settings().seed) == ("all", 3)


def test_a_build_that_publishes_nothing_is_not_remembered(unbuilt, monkeypatch):
    monkeypatch.setenv("NAMEATLAS_EXCLUDE", "south")
    (unbuilt.mirror / "north/names.csv").write_text("name_key,male_share\nn1,2\n")
    with pytest.raises(NameAtlasError):
        run_steps(build_settings())
    assert not (unbuilt.home / MEMORY_FILE).exists()


def test_a_variable_is_kept_until_it_is_cleared_or_the_file_changes_its_key(go_to, monkeypatch):
    go_to("team", "seed = 1")
    given = {"SEED": "2", "EXCLUDE": "us_ssa,gb_ons", "ACCEPT_DRIFT": "1", "WEBHOOK_URL": "http://127.0.0.1/hunter2"}
    with monkeypatch.context() as shell:
        for name, value in given.items():
            shell.setenv(f"NAMEATLAS_{name}", value)
        remember(build_settings(full=True))
    remember(settings := build_settings())
    assert (settings.seed, settings.exclude) == (2, ("us_ssa", "gb_ons"))
    assert (settings.accept_drift, settings.full) == (False, False)
    assert "NAMEATLAS_EXCLUDE=us_ssa,gb_ons NAMEATLAS_SEED=2" in describe_settings(settings)[1]
    assert "hunter2" not in (settings.home / MEMORY_FILE).read_text()
    go_to("team", "seed = 3")
    monkeypatch.setenv("NAMEATLAS_EXCLUDE", "")
    assert (build_settings().seed, build_settings().exclude) == (3, ())


def test_a_lost_file_stops_a_build_until_it_is_found_or_replaced(go_to, tmp_path):
    go_to("team", TEAM)
    remember(settings := build_settings())
    go_to("cron")
    (tmp_path / "team").rename(tmp_path / "moved")
    with pytest.raises(NameAtlasError, match=r"team/nameatlas\.toml, which can't be found"):
        build_settings()
    go_to("moved")
    assert build_settings().licences == "permissive"
    go_to("cron")
    (settings.home / "nameatlas.toml").touch()
    assert build_settings().licences == "all"


def test_another_folders_file_takes_over_only_on_request(go_to, monkeypatch):
    go_to("team", TEAM)
    remember(build_settings())
    other = go_to("other", "seed = 1")
    with pytest.raises(NameAtlasError, match=r"differs\. To change over, build once with NAMEATLAS_FOLDER="):
        build_settings()
    monkeypatch.setenv("NAMEATLAS_FOLDER", str(other))
    assert build_settings().seed == 1


def test_a_home_with_its_own_file_can_be_moved(go_to, tmp_path, monkeypatch):
    monkeypatch.setenv("NAMEATLAS_HOME", str(go_to("home", TEAM)))
    remember(build_settings())
    go_to("cron")
    monkeypatch.setenv("NAMEATLAS_HOME", str(shutil.copytree(tmp_path / "home", tmp_path / "copy")))
    assert build_settings().folder == tmp_path / "copy"


def test_a_home_without_a_memory_goes_by_its_release(small_release, go_to):
    (home := Settings.load().home).mkdir()
    shutil.copy(small_release.release, home)
    go_to("cron")
    with pytest.raises(NameAtlasError, match=r"was built with a nameatlas\.toml, which can't be found"):
        build_settings()
    assert home_settings().exclude == ("names_dataset",)

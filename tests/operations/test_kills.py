"""SIGKILL at thirty points of the real graph, while a client reads. Each build goes on from what the last one left."""

import random
import shutil
import time
from itertools import count
from signal import SIGKILL

import pytest
from support.forked_build import forked_build
from support.mirror import UNISEX_NAME, small_environment, small_settings
from support.toy_runs import assert_same_predictions, live_release, reader

from nameatlas.warehouse.releases.archive import Archive

pytestmark = pytest.mark.services
KILLS_IN_STEPS, KILLS_IN_RELEASES = 16, 14
IS_WHOLE = """
SELECT (SELECT count(*) FROM release_manifest) = 1 AND (SELECT bool_and(success) FROM quality_results)
   AND (SELECT count(DISTINCT name_key) FROM predictions) = (SELECT count(DISTINCT name_key) FROM evidence)
"""


def test_thirty_kills_break_no_release_and_no_reader(small_release, tmp_path):
    folder = shutil.copytree(small_release.folder, tmp_path / "world", symlinks=True)
    settings, terminal, chance = small_settings(folder), tmp_path / "terminal.txt", random.Random(0)
    archive, corrections = Archive(settings.home), folder / "corrections.csv"
    for made_again in ("store", "dagster"):
        shutil.rmtree(settings.home / made_again)

    def is_killed(environment, state, changes):
        """Kills the build once its state has changed so often, unless it ends first."""
        with forked_build(environment, terminal) as process:
            wait_for_changes(process, state, changes)
        assert process.exitcode in (0, -SIGKILL), terminal.read_text()[-2000:]
        assert all(archive.is_intact(archive.require(release)) for release in archive.ids())
        return process.exitcode == -SIGKILL

    def published_files():
        return {path for pattern in ("*", "releases/*", "releases/.draft-*/*") for path in settings.home.glob(pattern)}

    with reader(settings, IS_WHOLE):
        environment, kills = small_environment(folder), 0
        while kills < KILLS_IN_STEPS:
            kills += (killed := is_killed(environment, terminal.read_text, changes=chance.randint(2, 7)))
            if not killed:
                shutil.rmtree(settings.home / "store")

        environment, changes = small_environment(folder, overrides=corrections), 1
        for attempt in count():
            corrections.write_text(f"name,country,maleness\n{UNISEX_NAME},IT,{attempt / 100}\n")
            kills += (killed := is_killed(environment, published_files, changes))
            changes = changes + 1 if killed else 1
            if kills == KILLS_IN_STEPS + KILLS_IN_RELEASES:
                break

        assert not is_killed(small_environment(folder), lambda: None, changes=1)
    assert live_release(settings) == max(archive.ids()) > 1
    assert_same_predictions(settings, small_release)
    assert [*settings.home.glob("releases/.draft-*"), *settings.home.glob("set-aside")] == []


def wait_for_changes(process, state, changes):
    last = state()
    while changes and process.is_alive():
        time.sleep(0.01)
        if (now := state()) != last:
            last, changes = now, changes - 1

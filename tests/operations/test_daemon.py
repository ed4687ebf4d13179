"""The schedule, the sensors and the freshness policy under the real daemon, as `nameatlas ui` starts it."""

import sys
from dataclasses import replace

import dagster as dg
import pytest
from support.dagster_ui import graphql, wait_for_ui
from support.toy_graph import toy_settings, write_source
from support.toy_runs import environment, eventually, free_port, live_release, query, running
from support.webhook import webhook

from nameatlas.pipelines.instance import open_instance

pytestmark = pytest.mark.services
SERVE = """
import sys
from nameatlas.pipelines.ui import serve
from nameatlas.warehouse.settings import Settings
serve(Settings.load(), int(sys.argv[1]), "support.toy_definitions")
"""
LOCATION = 'repositoryLocationName: "nameatlas", repositoryName: "__repository__"'
FRESHNESS = "{ assetNodes { freshnessStatusInfo { freshnessStatus } } }"


def turn_on(port, kind, name):
    selector = f'{kind}Selector: {{{LOCATION}, {kind}Name: "{name}"}}'
    assert "Error" not in str(graphql(port, f"mutation {{ start{kind.title()}({selector}) {{ __typename }} }}"))


def finished_runs(settings, **tags):
    with open_instance(settings) as instance:
        return [run for run in instance.get_runs(dg.RunsFilter(tags=tags)) if run.is_finished]


def test_the_daemon_builds_on_a_changed_file_and_on_schedule_and_posts_a_failure(tmp_path):
    settings, port = replace(toy_settings(tmp_path), home=tmp_path / "mon hôme"), free_port()
    watched = settings.mirror / "us_ssa"  # the sensor looks for the catalogue's sources
    watched.mkdir()
    with webhook() as (url, received):
        variables = {"NAMEATLAS_WEBHOOK_URL": url, "NAMEATLAS_SENSOR_SECONDS": "1", "NAMEATLAS_SCHEDULE": "* * * * *"}
        with running([sys.executable, "-c", SERVE, str(port)], environment(settings) | variables) as server:
            wait_for_ui(port)
            turn_on(port, "sensor", "mirror_changed")
            (watched / "new.csv").write_text("first")
            eventually(lambda: finished_runs(settings, **{"nameatlas/parts_left": "studies"}))
            assert [run.is_success for run in finished_runs(settings)] == [True] * 3
            assert live_release(settings) == 3

            write_source(settings, "north", share=2.0)
            (watched / "new.csv").write_text("second")
            [post] = eventually(lambda: received)
            assert "raw_north: expected male_share at least 0" in post["text"]
            assert (len(finished_runs(settings)), live_release(settings)) == (4, 3)

            write_source(settings, "north", names=101)
            turn_on(port, "schedule", "weekly_build")
            run, *_ = eventually(lambda: finished_runs(settings, **{"dagster/schedule_name": "weekly_build"}))
            assert run.run_config["resources"]["nameatlas"]["config"]["refresh"]
            assert query(settings, "SELECT count(*) FROM evidence") == [(201,)]

            eventually(lambda: "HEALTHY" in str(graphql(port, FRESHNESS)))
            server.terminate()
            server.wait(120)

"""Runs that fail, are killed or are held, in one `nameatlas ui` with its daemon, on the toy graph."""

import os
import signal
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import count

import pytest
from playwright.sync_api import expect
from support.dagster_ui import ALL_ASSETS, LOCATION, TOY, dagster_ui
from support.toy_graph import toy_graph, toy_settings, write_source
from support.toy_runs import environment, eventually, live_release, query
from support.webhook import webhook

from nameatlas.pipelines.build import build
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.rollback import lift_hold, roll_back

pytestmark = pytest.mark.services
NORTH_NAMES = "SELECT count(*) FROM evidence WHERE source_id = 'north'"
FROM_SENSOR = {"dagster/sensor_name": "mirror_changed"}
_sizes = count(101)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("daemon")
    settings = replace(toy_settings(folder), home=folder / "mon hôme")
    build_predictions(settings).raise_on_failure()
    return settings


@pytest.fixture(scope="module")
def posts():
    with webhook() as (url, received):
        yield url, received


@pytest.fixture(scope="module")
def ui(world, posts):
    variables = {"NAMEATLAS_WEBHOOK_URL": posts[0], "NAMEATLAS_SENSOR_SECONDS": "1"}
    variables["NAMEATLAS_PARTS"] = "predictions,studies"
    with dagster_ui(TOY, environment(world) | variables, world.folder) as ui:
        yield ui


def build_predictions(settings):
    return build(settings, ["predictions"], make_graph=toy_graph)


def change_north(settings):
    """Returns how many names it now has."""
    write_source(settings, "north", names=(names := next(_sizes)))
    return names


def test_a_failed_command_is_listed_and_can_be_run_again_and_a_mended_one_leaves_nothing_red(ui, world):
    write_source(world, "north", share=2.0)
    assert build_predictions(world).failures
    [failed, *_] = ui.runs()
    assert {"raw_north", "release"} <= ui.unhealthy()
    write_source(world, "north")
    build_predictions(world).raise_on_failure()
    assert ui.unhealthy() == set()
    ui.open("assets/raw_north?view=checks", "declared_expectations", "Passed")

    ui.open("locations/nameatlas/jobs/build_predictions/runs", failed["id"][:8], "Failure")
    names = change_north(world)
    ui.open(f"runs/{failed['id']}", "expected male_share at least 0")
    assert ui.outcome(ui.click_to_run("Re-execute all")) == "SUCCESS"
    assert query(world, NORTH_NAMES) == [(names,)]


def test_a_job_starts_without_a_warning_of_other_parts_and_drift_names_the_launchpad(ui, world, posts):
    write_source(world, "north", flipped=30, names=query(world, NORTH_NAMES)[0][0])
    ui.open("locations/nameatlas/jobs/build_predictions", "Materialize all")
    run = ui.click_to_run("Materialize all")
    assert ui.outcome(run) == "FAILURE"
    ui.open(f"runs/{run}", "open the launchpad, and set `accept_drift: true`")
    expect(ui.page.get_by_text("--accept-drift")).to_have_count(0)
    ui.leave()
    eventually(lambda: "release: drift from release" in str(posts[1]))


def test_the_release_alone_refuses_to_leave_out_a_change(ui, world):
    change_north(world)
    before = live_release(world)
    assert ui.outcome(ui.launch(ALL_ASSETS, ["raw_north"])) == "SUCCESS"
    ui.open("assets/release", "Only what passed its checks")
    run = ui.click_to_run("Materialize")
    assert ui.outcome(run) == "FAILURE"
    ui.open(f"runs/{run}", "has changed since", "launch the job `build_all`")
    assert live_release(world) == before


def test_after_a_rollback_the_release_shows_the_one_that_is_live_and_its_age(ui, world):
    change_north(world)
    build_predictions(world).raise_on_failure()
    held = roll_back(world.home, 1, print)
    assert ui.outcome(ui.launch("build_predictions", parts="predictions")) == "SUCCESS"
    ui.open("assets/release", "held by a rollback", "/nameatlas/reports/1")
    ui.open("assets/release?view=checks&checkDetail=not_held", "Release 1 stays live until")
    text = """{ assetNodeOrError(assetKey: {path: ["release"]}) { ... on AssetNode {
        assetMaterializations(limit: 1) { timestamp } } } }"""
    [shown] = ui.graphql(text)["assetNodeOrError"]["assetMaterializations"]
    assert int(shown["timestamp"]) / 1000 == datetime.fromisoformat(held.created_at).timestamp()
    assert live_release(world) == 1

    lift_hold(world.home)
    build_predictions(world).raise_on_failure()
    assert ui.unhealthy() == set()
    eventually(lambda: "HEALTHY" in str(ui.graphql("{ assetNodes { freshnessStatusInfo { freshnessStatus } } }")))


def test_the_sensor_builds_a_change_although_its_run_is_killed_and_then_terminated(ui, world, posts):
    ui.leave()
    names = change_north(world)
    with ui.turned_on("sensor", "mirror_changed"):
        with paused_scoring(world):
            (world.mirror / "us_ssa").mkdir()  # the sensor looks for the catalogue's sources
            (world.mirror / "us_ssa/new.csv").touch()
            killed = started_run(ui, world, number=1)
            ui.kill()
            ui.start()
            assert ui.outcome(killed) == "FAILURE"
            eventually(lambda: "The process that ran this build was killed" in str(posts[1]))

            terminated = started_run(ui, world, number=2)
            ui.graphql("mutation($id: String!) { terminateRun(runId: $id) { __typename } }", id=terminated)
            assert ui.outcome(terminated) == "CANCELED"
        [studies] = eventually(lambda: ui.runs(**{"dagster/sensor_name": "next_part"}))
        assert (studies["jobName"], ui.outcome(studies["id"])) == ("build_studies", "SUCCESS")
    assert [run["status"] for run in ui.runs(**FROM_SENSOR)] == ["SUCCESS", "CANCELED", "FAILURE"]
    assert query(world, NORTH_NAMES) == [(names,)]
    assert list(Archive(world.home).require_current().parts) == ["predictions", "studies"]
    ui.open("runs", "Canceled", "Failure", "build_studies")


@contextmanager
def paused_scoring(settings):
    (settings.mirror / "pause").touch()
    try:
        yield
    finally:
        (settings.mirror / "pause").unlink()


def started_run(ui, settings, number):
    """The sensor's run of that number, once it is at its steps."""
    eventually(lambda: len(ui.runs(**FROM_SENSOR)) == number)
    run = ui.runs(**FROM_SENSOR)[0]["id"]
    eventually((settings.home / ".running" / run).exists)
    return run


def test_a_code_server_that_died_is_replaced(ui):
    def ticks():
        text = """query($sensor: SensorSelector!) { sensorOrError(sensorSelector: $sensor) { ... on Sensor {
            sensorState { ticks(statuses: [SKIPPED], limit: 1) { timestamp } } } } }"""
        sensor = ui.graphql(text, sensor=LOCATION | {"sensorName": "killed_runs"})["sensorOrError"]
        return [tick["timestamp"] for tick in sensor["sensorState"]["ticks"]]

    ui.leave()
    for server in eventually(ui.code_servers):
        os.kill(server, signal.SIGKILL)
    killed_at = time.time()
    eventually(lambda: any(tick > killed_at for tick in ticks()))

"""The real graph in `nameatlas ui`, after a `nameatlas build`."""

import re
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect
from support.dagster_ui import REAL, dagster_ui
from support.mirror import small_environment, small_settings
from support.toy_runs import live_release

from nameatlas.pipelines.build import build
from nameatlas.warehouse.sources.catalogue import catalogue
from nameatlas.warehouse.tables.predictions import PREDICTIONS

pytestmark = pytest.mark.services


@pytest.fixture(scope="module")
def world(small_release, tmp_path_factory):
    folder = shutil.copytree(small_release.folder, tmp_path_factory.mktemp("ui") / "mon monde é", symlinks=True)
    settings = small_settings(folder)
    build(settings, ["predictions", "features"]).raise_on_failure()
    return settings


@pytest.fixture(scope="module")
def ui(world):
    with dagster_ui(REAL, small_environment(world.folder), world.folder.parent) as ui:
        yield ui


@pytest.mark.parametrize(
    ("asset", "reason"),
    [
        ("raw_us_ssa", ["it is not in the mirror"]),
        ("raw_names_dataset", ["the settings exclude it"]),
        ("name_features", ["the settings exclude it", "because of", "raw_names_dataset"]),
    ],
)
def test_what_was_left_out_says_why_and_has_no_materialization_or_check(ui, asset, reason):
    ui.open(f"assets/{asset}", "Never materialized", *reason)
    text = """query($key: AssetKeyInput!) { assetNodeOrError(assetKey: $key) { ... on AssetNode {
        assetMaterializations { runId }
        assetChecksOrError { ... on AssetChecks { checks { executionForLatestMaterialization { status } } } } } } }"""
    node = ui.graphql(text, key={"path": [asset]})["assetNodeOrError"]
    assert node["assetMaterializations"] == []
    assert "SUCCEEDED" not in str(node)


def test_one_page_lists_every_source(ui, world):
    ui.open("assets/sources", "every source")
    ui.page.get_by_role("row", name="every source").get_by_text("Show Markdown").click()
    rows = ui.page.get_by_role("dialog").locator("tbody tr")
    expect(rows).to_have_count(len(catalogue(world)))
    ui.see("it is not in the mirror", "the settings exclude it")


def test_column_lineage_is_a_table_without_gaps(ui):
    ui.open("assets/predictions", "Probability that a bearer", "column lineage")
    entry = ui.page.get_by_role("row", name="column lineage")
    if (link := entry.get_by_text("Show Markdown")).count():  # a long table opens in a dialog
        link.click()
    ui.see("comes from")
    table = ui.page.get_by_text("comes from").locator("xpath=ancestor::table[1]")
    origins = dict(row.split(maxsplit=1) for row in table.locator("> tbody > tr").all_inner_texts())
    assert list(origins) == list(PREDICTIONS.schema)
    assert [column for column, text in origins.items() if " of " not in text] == []


def test_the_report_opens_at_whichever_address_serves_the_ui(ui, world):
    ui.open("assets/release", "report")
    link = ui.page.get_by_role("link", name="/nameatlas/reports/").first
    assert link.get_attribute("href") == f"/nameatlas/reports/{live_release(world)}"
    with ui.page.expect_popup() as opened:
        link.click()
    expect(opened.value.get_by_role("heading").first).to_contain_text("nameatlas")
    opened.value.close()


def test_the_schedule_and_the_sensors_say_what_they_do(ui):
    ui.open("locations/nameatlas/sensors/mirror_changed", "Builds when a file in the mirror")
    ui.open("locations/nameatlas/schedules/weekly_build", "Asks publishers for new editions")


@pytest.mark.parametrize("accept_drift", [False, True], ids=["against its last edition", "against the other sources"])
def test_a_swapped_source_is_named_and_red_and_once_restored_is_read_again(ui, world, accept_drift):
    file, release = world.folder / "fr_births.csv", live_release(world)
    original = file.read_bytes()
    pl.read_csv(original).with_columns(pl.col("sex").replace({"M": "F", "F": "M"})).write_csv(file)
    run = ui.launch("build_predictions", parts="predictions", accept_drift=accept_drift)
    assert ui.outcome(run) == "FAILURE"
    file.write_bytes(original)
    assert "raw_fr_births" in ui.unhealthy()
    ui.open(f"runs/{run}", "the sexes of fr_births look swapped")

    assert ui.outcome(ui.click_to_run("Re-execute all", "From failure")) == "SUCCESS"
    assert (ui.unhealthy(), live_release(world)) == (set(), release)
    ui.open("assets/raw_fr_births?view=checks", "accepted_downstream", "Passed")


def test_the_terminal_stays_quiet(ui):
    assert [line for line in ui.terminal.read_text().splitlines() if re.search("DEBUG|oneDNN|absl", line)] == []


def test_the_server_ends_when_asked(ui):
    ui.server.terminate()
    assert ui.server.wait(120) == 130

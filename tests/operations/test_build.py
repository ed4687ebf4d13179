"""`nameatlas build` through Dagster, on the toy graph."""

import re
import shutil
from dataclasses import replace

import dagster as dg
import pytest
from support.toy_graph import toy_graph, write_source
from support.toy_runs import live_release, query
from support.webhook import webhook

from nameatlas.cli.build_display import build_and_report
from nameatlas.pipelines import webhook as posting
from nameatlas.pipelines.build import build
from nameatlas.pipelines.instance import open_instance
from nameatlas.pipelines.jobs import job_definitions
from nameatlas.pipelines.liveness import marked_alive
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.listing import release_rows
from nameatlas.warehouse.settings import PARTS
from nameatlas.warehouse.steps.store import Store


def built(outcome):
    return {event.step for event in outcome.of_kind("built")}


def test_a_first_build_names_what_is_missing_and_later_ones_run_only_what_changed(unbuilt, capsys):
    shutil.rmtree(unbuilt.mirror / "north")
    build_and_report(unbuilt, [], False, toy_graph)
    out, err = capsys.readouterr()
    assert out == ""
    assert err.index("Published the predictions as release 1") < err.index("Building the features")
    assert "Missing, and left out:\n  north: it is not in the mirror" in err
    assert "nameatlas lookup" in err
    assert (Archive(unbuilt.home).ids(), live_release(unbuilt)) == ([1, 2, 3], 3)
    assert (unbuilt.home / "report.html").read_text().startswith("<p>[(3,)] from ['evidence'")
    with open_instance(unbuilt) as instance:
        assert not instance.telemetry_enabled
        runs = instance.get_runs(dg.RunsFilter(tags={".dagster/repository": "__repository__@nameatlas"}))
        assert {run.job_name for run in runs if run.is_success} == {f"build_{part}" for part in PARTS}
        metadata = instance.get_latest_materialization_event(dg.AssetKey("predictions")).asset_materialization.metadata
        assert metadata["dagster/row_count"].value == 200
    again = build(unbuilt, ["predictions"], make_graph=toy_graph)
    assert {event.step for event in again.of_kind("started")} == {"release"}
    assert built(again) == set()
    write_source(unbuilt, "north")
    outcome = build(unbuilt, ["predictions", "features"], make_graph=toy_graph)
    assert {"raw_north", "evidence", "predictions", "release"} <= built(outcome)
    assert not {"raw_south", "vectors"} & {event.step for event in outcome.of_kind("started")}


def test_a_preview_takes_its_rows_from_all_over_a_long_table(unbuilt):
    write_source(unbuilt, "north", names=800)
    record, _ = toy_graph(unbuilt).steps["raw_north"].run(unbuilt)
    assert re.findall(r"n00(\d)\d\d", record.metadata["preview_md"]) == list("01234567")


def test_a_corrupt_stored_file_is_made_again(toy):
    store = Store(toy.home)
    store.parquet(store.record("evidence")).write_bytes(b"corrupt")
    (store.root / "raw_north/current.json").write_text("{")
    assert built(build(toy, ["studies"], make_graph=toy_graph)) == {"evidence"}


def test_a_failed_check_is_told_without_a_traceback_and_posted(toy, capsys):
    write_source(toy, "north", share=2.0)
    with webhook() as (url, received), pytest.raises(NameAtlasError) as raised:
        build_and_report(replace(toy, webhook_url=url), [], False, toy_graph)
    [_, cause] = str(raised.value).splitlines()
    assert cause.startswith("  raw_north: expected male_share at least 0 and at most 1: offending rows: 100")
    assert "Traceback" not in capsys.readouterr().err
    assert [(post["failures"][0]["step"], post["current_release"]) for post in received] == [("raw_north", 1)]
    assert live_release(toy) == 1


def test_a_part_that_crashes_costs_only_itself(toy, monkeypatch):
    monkeypatch.setattr(posting, "FIRST_WAIT_SECONDS", 0)
    (toy.mirror / "embedder").write_text("not a number")
    shutil.rmtree(toy.home / "releases")
    with webhook(status=500) as (url, received):
        outcome = build(replace(toy, webhook_url=url), ["features", "studies"], make_graph=toy_graph)
    assert [event.cause for event in outcome.failures] == [
        "vectors: ValueError: could not convert string to float: 'not a number'"
    ]
    assert outcome.of_kind("warning")[-1].text == "the webhook answered with status 500"
    assert len(received) == 4
    assert query(toy, "SELECT count(*) FROM study") == [(2,)]


def test_drift_is_a_failed_check_in_dagster(toy):
    write_source(toy, "north", flipped=30)
    with pytest.raises(NameAtlasError, match="release: drift from release 1") as raised:
        build(toy, ["predictions"], make_graph=toy_graph).raise_on_failure()
    assert len(str(raised.value).splitlines()) == 2
    with open_instance(toy) as instance:
        check = instance.get_latest_asset_check_evaluation_record(dg.AssetCheckKey(dg.AssetKey("release"), "drift"))
        assert not check.evaluation.passed


def test_the_release_launched_alone_in_dagster_publishes_nothing_that_failed(toy):
    write_source(toy, "north", share=2.0)
    job = job_definitions(toy_graph(toy), toy).resolve_implicit_global_asset_job_def()
    for name in ("raw_north", "release"):
        assert not job.execute_in_process(asset_selection=[dg.AssetKey(name)], raise_on_error=False).success
    assert live_release(toy) == 1


def test_the_checks_of_the_release_can_be_executed_alone(toy):
    job = job_definitions(toy_graph(toy), toy).resolve_implicit_global_asset_job_def()
    names = [("release", "not_held"), ("quality_results", "declared_expectations")]
    checks = {dg.AssetCheckKey(dg.AssetKey(asset), check) for asset, check in names}
    result = job.get_subset(asset_selection=set(), asset_check_selection=checks).execute_in_process()
    assert {each.asset_check_key for each in result.get_asset_check_evaluations() if each.passed} == checks
    assert result.get_asset_materialization_events() == []


def test_the_launchpad_overrides_a_setting_for_one_run(toy):
    job = job_definitions(toy_graph(toy), toy).resolve_implicit_global_asset_job_def()
    config = {"resources": {"nameatlas": {"config": {"exclude": "north, east"}}}}
    job.execute_in_process(config, asset_selection=[dg.AssetKey("raw_north")])
    assert Store(toy.home).record("raw_north").excluded


def test_a_killed_run_is_closed_by_the_next_build_and_a_live_one_is_not(toy):
    with open_instance(toy) as instance:
        killed, alive = (instance.add_run(dg.DagsterRun("build_studies")) for _ in range(2))
        with marked_alive(toy.home, alive.run_id):
            (toy.home / ".running" / killed.run_id).touch()
            build(toy, ["features"], make_graph=toy_graph)
        assert [instance.get_run_by_id(run.run_id).is_failure for run in (killed, alive)] == [True, False]


def test_a_build_with_a_prefix_names_its_steps_without_it(toy):
    settings = replace(toy, key_prefix="names/atlas")
    write_source(toy, "north", names=101)
    assert {"raw_north", "scored_shard_0", "release"} <= built(build(settings, ["predictions"], make_graph=toy_graph))


def test_a_part_that_is_left_out_is_not_listed_as_released_and_fails_a_strict_build(unbuilt, capsys):
    (unbuilt.mirror / "embedder").unlink()
    build_and_report(unbuilt, ["features"], False, toy_graph)
    assert "The features are left out" in capsys.readouterr().err
    assert release_rows(Archive(unbuilt.home))["parts"].to_list() == [""]
    [failure] = build(replace(unbuilt, strict=True), ["features"], make_graph=toy_graph).failures
    assert failure.text == "vectors is missing, and the build is strict: the embedder can't be reached"

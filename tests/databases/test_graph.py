"""A `[tables.<id>]` entry as an asset: in `nameatlas build`, on the schedules, and in all that Dagster keeps."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import dagster as dg
import pytest
from support.mirror import small_environment
from support.postgres import PASSWORD
from support.webhook import webhook

from nameatlas import NameAtlasError
from nameatlas.cli.main import main
from nameatlas.pipelines.automation import PARTS_LEFT_TAG, definitions
from nameatlas.pipelines.build import build
from nameatlas.pipelines.graph import graph
from nameatlas.pipelines.instance import open_instance
from nameatlas.warehouse.settings import Settings

MANUAL = (Path(__file__).parents[2] / "docs/databases.md").read_text(encoding="utf-8")
[EXAMPLE] = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
KEY = dg.AssetKey("scored_customers")
LABELS = "SELECT perceived_gender FROM people_scored ORDER BY id"


@pytest.fixture
def example(tmp_path):
    (tmp_path / "nameatlas.toml").write_text(f"{EXAMPLE}deps = ['crm/people']")
    return Settings.load(folder=tmp_path)


def test_the_table_follows_the_release_and_the_schedules_reach_it(example):
    defs = definitions(graph(example), example)
    repository = defs.get_repository_def()
    assert repository.asset_graph.get(KEY).parent_keys == {dg.AssetKey("release"), dg.AssetKey(["crm", "people"])}
    own = repository.get_schedule_def("score_customers")
    assert own.cron_schedule == "0 * * * *"
    for job in ("build_tables", own.job_name):
        assert repository.get_job(job).asset_layer.executable_asset_keys == {KEY}
    with dg.instance_for_test() as instance:
        request = repository.get_schedule_def("weekly_build")(dg.build_schedule_context(instance))
        for next_job in ("build_tables", "build_features"):
            instance.add_run(dg.DagsterRun(request.job_name, tags=request.tags, status=dg.DagsterRunStatus.SUCCESS))
            context = dg.build_sensor_context(instance, repository_def=repository)
            request = repository.get_sensor_def("next_part").evaluate_tick(context).run_requests[0]
            assert request.job_name == next_job
    assert request.tags[PARTS_LEFT_TAG] == "features,studies"


def test_tables_are_built_after_the_predictions_or_when_asked_for(example):
    runs = graph(example).runs
    assert runs(()) == ["predictions", "tables", "features", "studies"]
    assert [runs([part]) for part in ("predictions", "tables", "studies")] == [
        ["predictions", "tables"],
        ["tables"],
        ["studies"],
    ]
    with pytest.raises(NameAtlasError, match="no tables to score"):
        graph(replace(example, tables={})).runs(["tables"])


@pytest.fixture
def team(small_release, sql, tmp_path, monkeypatch):
    """A copy of the small world, whose settings file has the manual's example, with the password written out."""
    folder = shutil.copytree(small_release.folder, tmp_path / "world", symlinks=True)
    monkeypatch.setattr(os, "environ", small_environment(folder))
    with (folder / "nameatlas.toml").open("a") as file:
        file.write(EXAMPLE.replace("${CRM_URL}", sql.url) + "deps = ['crm/people']")
    return folder


def checks(settings):
    with open_instance(settings) as instance:
        run = instance.get_runs(dg.RunsFilter(job_name="build_tables"))[0]
        entries = instance.all_logs(run.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    return {(data := each.dagster_event.event_specific_data).check_name: data for each in entries}


def files_with(folder, *secrets):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path for path in files if any(secret.encode() in path.read_bytes() for secret in secrets)]


@pytest.mark.services
def test_a_build_scores_the_table_again_for_a_new_release_and_keeps_nothing_of_it(team, sql, capsys):
    sql("INSERT INTO people VALUES (4, 'Brama Quixotesson', 'Narnia')")
    assert main(["build", "tables"]) == 0
    output = capsys.readouterr().err
    assert re.search(r"scored_customers .* 4 rows", output)
    assert "1 of 4 rows have an unknown country in 'country'" in output
    assert sql(LABELS) == [("female",), ("male",), ("male",), ("female",)]
    settings = Settings.load()
    assert [name for name, check in checks(settings).items() if not check.passed] == ["countries_known"]
    with open_instance(settings) as instance:
        metadata = instance.get_latest_materialization_event(KEY).asset_materialization.metadata
    origins = metadata["dagster/column_lineage"].value.deps_by_column["maleness"]
    assert {(each.asset_key.path[-1], each.column_name) for each in origins} == {
        ("people", "name"),
        ("people", "country"),
        ("predictions", "maleness"),
    }
    assert [event.step for event in build(settings, ["tables"]).of_kind("reused")] == ["scored_customers"]

    (team / "overrides.csv").write_text("name,country,maleness,note\nAndrevi,IT,0.01,\n")
    build(replace(settings, overrides=team / "overrides.csv"), ["predictions"]).raise_on_failure()
    assert sql(LABELS)[2] == ("female",)
    assert files_with(settings.home, PASSWORD, "Quixotesson", "Narnia") == []
    assert not re.search(f"{PASSWORD}|Quixotesson|Narnia", output)


@pytest.mark.services
def test_a_failure_reaches_the_webhook_without_a_row_or_a_password_and_stops_no_other_table(team, sql):
    settings = Settings.load()
    entry = settings.tables["customers"]
    tables = {
        "cast": entry | {"query": "SELECT name::int AS name FROM people", "table": "a"},
        "url": entry | {"connection": sql.url.replace("@", "@["), "table": "b"},
        "empty": entry | {"query": "SELECT * FROM people WHERE false", "table": "c"},
        "firms": entry | {"query": "SELECT 'Kol Holdings Ltd' AS name", "table": "d"},
        "customers": entry,
    }
    with webhook() as (url, posts):
        outcome = build(replace(settings, tables=tables, webhook_url=url), ["tables"])
    assert {event.step for event in outcome.failures} == {"scored_cast", "scored_url"}
    assert {event.step for event in outcome.of_kind("doubt")} == {"scored_empty", "scored_firms"}
    assert len(sql(LABELS)) == 3
    assert "SQLSTATE 22P02" in str(posts)
    assert not re.search(f"{PASSWORD}|Kol", str([posts, outcome]))
    assert files_with(settings.home, PASSWORD, "Brama Kol") == []

    sql("CREATE RULE lose AS ON INSERT TO people_scored DO INSTEAD NOTHING; DELETE FROM people WHERE id = 1")
    assert build(settings, ["tables"]).failures
    assert not checks(settings)["every_row_kept"].passed
    assert len(sql(LABELS)) == 3

import socket
from dataclasses import replace

import dagster as dg
import pytest
from support.mirror import small_settings
from support.toy_graph import toy_graph, write_source
from support.toy_runs import query

from nameatlas.cli.main import main
from nameatlas.pipelines.automation import definitions
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.sources import updates


@pytest.fixture
def world(tmp_path):
    return small_settings(tmp_path, overrides=tmp_path / "overrides.csv")


def test_the_sensor_builds_once_for_each_change_after_it_settles(world):
    defs, cursor = definitions(graph(world), world), None

    def tick():
        nonlocal cursor
        with dg.build_sensor_context(instance, cursor, definitions=defs) as context:
            result = defs.resolve_sensor_def("mirror_changed").evaluate_tick(context)
        cursor = result.cursor
        return [request.tags["nameatlas/changed"] for request in result.run_requests]

    with dg.DagsterInstance.ephemeral() as instance:
        assert [len(tick()) for _ in range(3)] == [0, 1, 0]
        (world.mirror / "us_ssa").mkdir()
        for text in ("half", "half and half"):
            (world.mirror / "us_ssa/names.zip").write_text(text)
            assert tick() == []
        busy = instance.add_run(dg.DagsterRun("build_all"))
        assert tick() == []
        instance.report_run_failed(busy)
        assert [tick(), tick()] == [["us_ssa"], []]
        world.overrides.write_text("name,country,maleness")
        assert [tick(), tick(), tick()] == [[], ["the overrides"], []]


def test_the_schedule_refreshes_and_builds_the_parts_in_the_settings(world):
    settings = replace(world, parts=("predictions",))
    defs = definitions(graph(settings), settings)
    context = dg.build_schedule_context(repository_def=defs.get_repository_def())
    [request] = defs.resolve_schedule_def("weekly_build").evaluate_tick(context).run_requests
    assert request.run_config["resources"]["nameatlas"]["config"] == {"parts": "predictions", "refresh": True}
    assert request.job_name == "build_predictions"


@pytest.mark.parametrize(
    ("share", "outcomes", "evidence"), [(None, [True, False, True], 201), (2.0, [False], 200)], ids=["features", "main"]
)
def test_a_scheduled_part_that_fails_holds_back_only_what_rests_on_it(toy, share, outcomes, evidence):
    write_source(toy, "north", names=101, share=share)
    (toy.mirror / "embedder").write_text("not a number")
    defs, results = definitions(toy_graph(toy), toy), {}
    context = dg.build_schedule_context(repository_def=defs.get_repository_def())
    requests = defs.resolve_schedule_def("weekly_build").evaluate_tick(context).run_requests
    with dg.DagsterInstance.ephemeral() as instance:
        while request := next((each for each in requests if each.run_key not in results), None):
            results[request.run_key] = defs.resolve_job_def(request.job_name).execute_in_process(
                request.run_config,
                instance,
                raise_on_error=False,
                tags=request.tags,
            )
            with dg.build_sensor_context(instance, definitions=defs) as context:
                requests = defs.resolve_sensor_def("next_part").evaluate_tick(context).run_requests
    assert [result.success for result in results.values()] == outcomes
    assert query(toy, "SELECT count(*) FROM evidence") == [(evidence,)]


def test_with_refresh_each_raw_step_asks_only_its_own_publisher(world, monkeypatch):
    asked = []
    monkeypatch.setattr(updates, "_refresh", lambda source, home: asked.append(source.id))
    step = graph(world).steps["raw_fr_births"]  # a team's list, so that reading it needs no publisher
    step.watch(replace(world, mirror=None))
    step.watch(replace(world, mirror=None, refresh=True))
    assert asked == ["fr_births"]


def test_a_port_in_use_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert main(["ui", "--port", str(server.getsockname()[1])]) == 1
    assert "choose another with --port" in capsys.readouterr().err

"""Steps, and parts, that run at the same time."""

import importlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support.toy_graph import toy_graph, write_source
from support.toy_runs import live_release, query

from nameatlas.pipelines.build import build
from nameatlas.pipelines.imports import import_one_at_a_time


def before_computing(names, act):
    """The toy graph, in which these steps first call `act`."""

    def changed(step):
        def compute(work):
            act()
            return step.compute(work)

        return replace(step, compute=compute) if step.output.name in names else step

    def make_graph(settings):
        graph = toy_graph(settings)
        return replace(graph, parts={part: list(map(changed, steps)) for part, steps in graph.parts.items()})

    return make_graph


@pytest.mark.parametrize(
    ("steps", "parts"), [({"raw_north", "raw_south"}, ["studies"]), ({"vectors", "study"}, ["features", "studies"])]
)
def test_independent_steps_and_parts_overlap(toy, steps, parts):
    meeting, met = threading.Barrier(2, timeout=60), []
    make_graph = before_computing(steps, lambda: met.append(meeting.wait()))
    build(replace(toy, concurrent_steps=2), parts, make_graph=make_graph).raise_on_failure()
    assert sorted(met) == [0, 1]


def test_two_parts_that_need_a_step_build_it_once_and_both_are_published(toy):
    write_source(toy, "south", names=102)
    calls = []
    make_graph = before_computing({"raw_south"}, lambda: calls.append(1))
    build(replace(toy, concurrent_steps=2), ["features", "studies"], make_graph=make_graph).raise_on_failure()
    assert (calls, live_release(toy), query(toy, "SELECT count(*) FROM vectors")) == ([1], 3, [(102,)])


def test_a_limit_of_one_runs_the_steps_in_turn(unbuilt):
    outcome = build(replace(unbuilt, concurrent_steps=1), ["studies"], make_graph=toy_graph)
    kinds = [event.kind for event in outcome.of_kind("started", "built") if event.step.startswith("raw_")]
    assert kinds == ["started", "built"] * 2


def test_threads_may_enter_a_circular_import_from_both_ends(tmp_path, monkeypatch):
    (tmp_path / "hen").mkdir()
    (tmp_path / "hen/__init__.py").write_text("import time; time.sleep(0.2); from hen.egg import SIZE")
    (tmp_path / "hen/egg.py").write_text("SIZE = 1")
    (tmp_path / "coop.py").write_text("import time; time.sleep(0.1); from hen.egg import SIZE")
    monkeypatch.syspath_prepend(tmp_path)
    import_one_at_a_time()
    with ThreadPoolExecutor() as pool:
        assert [module.SIZE for module in pool.map(importlib.import_module, ["hen", "coop"])] == [1, 1]

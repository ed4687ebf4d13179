"""`nameatlas build`: a Dagster run for each part, so that each is published as soon as it passes."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import dagster as dg
from filelock import FileLock, Timeout

from nameatlas.assets.graph import Graph
from nameatlas.assets.release import BUILD_TAG
from nameatlas.pipelines.events import FINISHED, UNFINISHED, Event, following
from nameatlas.pipelines.graph import graph as full_graph
from nameatlas.pipelines.instance import open_instance
from nameatlas.pipelines.jobs import RELEASE_KEYS, asset_keys, job_definitions, job_name, publishing
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.selection import MAIN_PART
from nameatlas.warehouse.settings import Settings

GraphFactory = Callable[[Settings], Graph]
PART_TAG = "nameatlas/part"


@dataclass
class Outcome:
    events: list[Event] = field(default_factory=list)
    failed_parts: list[str] = field(default_factory=list)

    def of_kind(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    def raise_on_failure(self) -> None:
        if self.failed_parts:
            causes = "\n".join(f"  {event.step}: {event.text}" for event in self.of_kind("failed"))
            raise NameAtlasError(f"the build of the {' and '.join(self.failed_parts)} failed\n{causes}")


def build(
    settings: Settings,
    parts: Sequence[str] = (),
    listen: Callable[[Event], None] = lambda event: None,
    make_graph: GraphFactory = full_graph,
) -> Outcome:
    """Builds these parts, or all. A part that fails stops only the parts that need one of its failed steps."""
    graph, outcome, build_id = make_graph(settings), Outcome(), uuid.uuid4().hex
    definitions = job_definitions(graph, settings)

    def record(event: Event) -> None:
        outcome.events.append(event)
        listen(event)

    with _one_build_at_a_time(settings, listen), open_instance(settings) as instance:
        _close_killed_runs(instance)
        passed: list[str] = []
        for part in [part for part in graph.parts if part in parts or not parts]:
            finished = {dg.AssetKey(event.step) for event in outcome.of_kind(*FINISHED)}
            failed = {dg.AssetKey(event.step) for event in outcome.of_kind("failed")}
            keys = asset_keys(graph, part)
            if keys & failed - RELEASE_KEYS:
                outcome.failed_parts.append(part)
                continue
            run = _Run(part, sorted(keys - finished | RELEASE_KEYS), [*passed, part], build_id)
            record(Event("planned", part, count=len(run.keys)))
            with following(instance, run.tags, record):
                success = run.execute(definitions, instance, settings, make_graph)
            (passed if success else outcome.failed_parts).append(part)
            if not success and part == MAIN_PART:
                break
    return outcome


@dataclass(frozen=True)
class _Run:
    part: str
    keys: list[dg.AssetKey]
    publishes: list[str]
    build_id: str

    @property
    def tags(self) -> dict[str, str]:
        return {BUILD_TAG: self.build_id, PART_TAG: self.part}

    def execute(
        self, definitions: dg.Definitions, instance: dg.DagsterInstance, settings: Settings, make_graph: GraphFactory
    ) -> bool:
        config = publishing(self.publishes) | {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
        options: dict[str, Any] = {
            "run_config": config,
            "instance": instance,
            "tags": self.tags,
            "asset_selection": self.keys,
        }
        if settings.executor == "celery":
            from nameatlas.pipelines.workers import portable_job

            return dg.execute_job(portable_job(settings, make_graph, job_name(self.part)), **options).success
        job = definitions.resolve_job_def(job_name(self.part))
        return job.execute_in_process(raise_on_error=False, **options).success


@contextmanager
def _one_build_at_a_time(settings: Settings, listen: Callable[[Event], None]) -> Iterator[None]:
    """Runs can overlap safely, but a second build that waits reuses the work of the first, and its memory."""
    settings.home.mkdir(parents=True, exist_ok=True)
    lock = FileLock(settings.home / ".build.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        listen(Event("waiting", text="Another build is running in this home folder: waiting for it to finish."))
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _close_killed_runs(instance: dg.DagsterInstance) -> None:
    """With the lock in hand, any run of this command that still looks alive is dead."""
    for run in instance.get_runs(dg.RunsFilter(statuses=UNFINISHED)):
        if PART_TAG in run.tags and not run.parent_run_id:
            instance.report_run_failed(run, "The process that ran this build was killed.")

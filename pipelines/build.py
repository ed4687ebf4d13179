"""`nameatlas build`: a Dagster run for each part, so that each is published as soon as it passes."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any

import dagster as dg
from dagster._core.definitions.job_base import IJob, InMemoryJob
from dagster._core.execution.api import execute_run
from dagster._utils.interrupts import capture_interrupts, check_captured_interrupt
from filelock import FileLock, Timeout
from sqlalchemy.exc import DBAPIError

from nameatlas.assets.graph import TABLES, Graph
from nameatlas.assets.keys import asset_key
from nameatlas.assets.release import summary_steps
from nameatlas.assets.runs import BUILD_TAG, PART_TAG, job_name
from nameatlas.assets.settings_resource import launchpad_values
from nameatlas.pipelines.connections import kept_connections
from nameatlas.pipelines.events import FINISHED, Event, following
from nameatlas.pipelines.executor import steps_at_once
from nameatlas.pipelines.graph import graph as full_graph
from nameatlas.pipelines.instance import open_instance
from nameatlas.pipelines.jobs import closing_keys, job_definitions, publishing, step_asset_names, table_definitions
from nameatlas.pipelines.liveness import fail_killed_runs, marked_alive
from nameatlas.pipelines.location import job_origin
from nameatlas.pipelines.staleness import up_to_date
from nameatlas.pipelines.webhook import notify
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.selection import MAIN_PART, RECORDED_SETTINGS
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.second_pass import forget_network_faults

GraphFactory = Callable[[Settings], Graph]
Listener = Callable[[Event], None]
_REPEATED_SETTINGS = (*RECORDED_SETTINGS, "mirror", "overrides", "strict", "refresh", "accept_drift")
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@dataclass
class Outcome:
    events: list[Event] = field(default_factory=list)

    def of_kind(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    @property
    def failures(self) -> list[Event]:
        return self.of_kind("failed")

    def raise_on_failure(self) -> None:
        if self.failures:
            raise NameAtlasError(
                "\n  ".join(["the build failed", *dict.fromkeys(each.cause for each in self.failures)])
            )


def build(
    settings: Settings,
    parts: Sequence[str] = (),
    listen: Listener = lambda event: None,
    make_graph: GraphFactory = full_graph,
) -> Outcome:
    """Builds these parts, or all. When the features fail the studies still go on; nothing outlives the predictions.

    After a `KeyboardInterrupt` steps may still be running, and only the end of the process stops them.
    """
    forget_network_faults()
    builder = _Builder(settings, parts or settings.parts, make_graph, listen)
    try:
        with _one_build_at_a_time(settings, listen), open_instance(settings) as instance, kept_connections(instance):
            fail_killed_runs(settings.home, instance)
            builder.run_parts(builder.parts, instance)
    except DBAPIError as error:
        builder.record(Event("failed", text=f"Dagster can't record the run: {error.orig}"))
    except (NameAtlasError, OSError) as error:
        builder.record(Event("failed", text=str(error)))
    builder.notify_of_failures()
    return builder.outcome


class _Builder:
    def __init__(self, settings: Settings, parts: Sequence[str], make_graph: GraphFactory, listen: Listener) -> None:
        self.settings, self.make_graph, self.listen = settings, make_graph, listen
        self.graph = make_graph(settings)
        self.parts = self.graph.runs(parts)
        define = table_definitions if self.parts == [TABLES] else job_definitions
        self.jobs = define(self.graph, settings).get_repository_def()
        self.outcome, self.id = Outcome(), uuid.uuid4().hex

    def record(self, event: Event) -> None:
        self.outcome.events.append(event)
        self.listen(event)

    def run_parts(self, parts: Sequence[str], instance: dg.DagsterInstance) -> None:
        """The predictions have the machine to themselves. The other parts then share it."""
        first, others = [part for part in parts if part == MAIN_PART], [part for part in parts if part != MAIN_PART]
        with capture_interrupts():
            if self._run_together(first, [], instance):
                self._run_together(others, first, instance)
            if self._is_interrupted():
                raise KeyboardInterrupt

    def _run_together(self, parts: list[str], passed: list[str], instance: dg.DagsterInstance) -> bool:
        # Celery's workers set their own pace, and only one run at a time would hear of a Ctrl-C.
        steps = steps_at_once(self.settings) if self.settings.executor == "in_process" else 1
        runs = max(min(len(parts), steps), 1)
        with ThreadPoolExecutor(runs) as pool:
            successes = list(pool.map(lambda part: self._run(part, passed, ceil(steps / runs), instance), parts))
        return all(successes)

    def _is_interrupted(self) -> bool:
        return check_captured_interrupt() or bool(self.outcome.of_kind("interrupted"))

    def _run(self, part: str, passed: list[str], steps: int, instance: dg.DagsterInstance) -> bool:
        def record(event: Event) -> None:
            self.record(replace(event, part=part))

        if self._is_interrupted():
            return False
        record(Event("planning"))
        for kept in up_to_date(self.graph, self.settings, self._unfinished(part), instance):
            kind = "excluded" if kept.excluded else "missing" if kept.absent else "reused"
            record(Event(kind, kept.name, kept.absent or ""))
        keys = {asset_key(name, self.settings) for name in self._unfinished(part)}
        job, run_id = self._job(job_name(part)), str(uuid.uuid4())
        with marked_alive(self.settings.home, run_id):
            run = instance.create_run_for_job(
                job.get_definition(),
                run_id=run_id,
                run_config=self._run_config([*passed, part], steps),
                tags={BUILD_TAG: self.id, PART_TAG: part},
                asset_selection=keys | closing_keys(self.graph, part, self.settings),
                remote_job_origin=job_origin(job_name(part)),
            )
            summaries = [] if part == TABLES else summary_steps(self.graph)
            record(Event("planned", count=len(run.step_keys_to_execute or ()) + len(summaries)))
            with following(instance, run_id, self.settings, record):
                success = execute_run(job, run, instance).success
        if not success and not any(failure.part == part for failure in self.outcome.failures):
            record(Event("failed", text=f"the run for the {part} was stopped"))
        return success

    def _run_config(self, publishes: list[str], steps: int) -> dict[str, Any]:
        """It holds the flags and whatever shapes a release, so that the UI re-executes the same build."""
        config = publishing(publishes, **launchpad_values(self.settings, _REPEATED_SETTINGS)) | _QUIET
        if self.settings.executor == "in_process":
            config["execution"] = {"config": {"max_concurrent": steps}}
        return config

    def _unfinished(self, part: str) -> set[str]:
        """A step that another part is running too is planned by both runs, and the second reuses it."""
        return step_asset_names(self.graph, part) - {event.step for event in self.outcome.of_kind(*FINISHED)}

    def _job(self, name: str) -> IJob:
        if self.settings.executor == "in_process":
            return InMemoryJob(self.jobs.get_job(name))
        from nameatlas.pipelines.workers import has_idle_worker, portable_job

        if not has_idle_worker(self.settings):
            self.listen(Event("waiting", text="No worker is free yet. Start one with: nameatlas worker"))
        return portable_job(self.settings, self.make_graph, name)

    def notify_of_failures(self) -> None:
        try:
            if self.outcome.failures:
                notify(self.settings, self.outcome.failures)
        except NameAtlasError as error:
            self.record(Event("warning", text=str(error)))


@contextmanager
def _one_build_at_a_time(settings: Settings, listen: Listener) -> Iterator[None]:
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

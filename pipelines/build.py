"""`nameatlas build`: a Dagster run for each part, so that each is published as soon as it passes."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import dagster as dg
from filelock import FileLock, Timeout
from sqlalchemy.exc import DBAPIError

from nameatlas.assets.graph import Graph
from nameatlas.assets.release import BUILD_TAG
from nameatlas.pipelines.events import FINISHED, UNFINISHED, Event, following
from nameatlas.pipelines.graph import graph as full_graph
from nameatlas.pipelines.instance import open_instance
from nameatlas.pipelines.jobs import RELEASE_KEYS, asset_keys, job_definitions, job_name, publishing
from nameatlas.pipelines.staleness import up_to_date
from nameatlas.pipelines.webhook import notify
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.selection import MAIN_PART
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.second_pass import forget_network_faults

GraphFactory = Callable[[Settings], Graph]
Listener = Callable[[Event], None]
PART_TAG = "nameatlas/part"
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
    """Builds these parts, or all. When the features fail the studies still go on; nothing outlives the predictions."""
    forget_network_faults()
    builder = _Builder(settings, make_graph, listen)
    chosen = builder.graph.chosen(parts or settings.parts)
    try:
        with _one_build_at_a_time(settings, listen), open_instance(settings) as instance:
            _close_killed_runs(instance)
            builder.run_parts(chosen, instance)
    except DBAPIError as error:
        builder.record(Event("failed", text=f"Dagster can't record the run: {error.orig}"))
    except (NameAtlasError, OSError) as error:
        builder.record(Event("failed", text=str(error)))
    builder.notify_of_failures()
    return builder.outcome


class _Builder:
    def __init__(self, settings: Settings, make_graph: GraphFactory, listen: Listener) -> None:
        self.settings, self.make_graph, self.listen = settings, make_graph, listen
        self.graph = make_graph(settings)
        self.definitions = job_definitions(self.graph, settings)
        self.outcome, self.id = Outcome(), uuid.uuid4().hex

    def record(self, event: Event) -> None:
        self.outcome.events.append(event)
        self.listen(event)

    def run_parts(self, parts: Sequence[str], instance: dg.DagsterInstance) -> None:
        passed: list[str] = []
        for part in parts:
            if self._run(part, [*passed, part], instance):
                passed.append(part)
            elif part == MAIN_PART:
                return

    def _run(self, part: str, publishes: list[str], instance: dg.DagsterInstance) -> bool:
        self.record(Event("planning", part))
        if not self.settings.refresh:
            for record in up_to_date(self.graph, self.settings, self._unfinished(part), instance):
                kind = "excluded" if record.excluded else "missing" if record.absent else "reused"
                self.record(Event(kind, record.name, record.absent or ""))
        keys = sorted(self._unfinished(part) | RELEASE_KEYS)
        tags, failures_before = {BUILD_TAG: self.id, PART_TAG: part}, len(self.outcome.failures)
        self.record(Event("planned", part, count=len(keys)))
        with following(instance, tags, self.record):
            config = publishing(publishes) | _QUIET
            success = self._execute(
                job_name(part), run_config=config, instance=instance, tags=tags, asset_selection=keys
            )
        if self.outcome.of_kind("interrupted"):
            raise KeyboardInterrupt  # Dagster took Ctrl-C for the failure of one step, and would go on to the next part
        if not success and len(self.outcome.failures) == failures_before:
            self.record(Event("failed", text=f"the run for the {part} was stopped"))
        return success

    def _unfinished(self, part: str) -> set[dg.AssetKey]:
        return asset_keys(self.graph, part) - {dg.AssetKey(event.step) for event in self.outcome.of_kind(*FINISHED)}

    def _execute(self, job: str, **options: Any) -> bool:
        if self.settings.executor == "in_process":
            return self.definitions.resolve_job_def(job).execute_in_process(raise_on_error=False, **options).success
        from nameatlas.pipelines.workers import has_idle_worker, portable_job

        if not has_idle_worker(self.settings):
            self.listen(Event("waiting", text="No worker is free yet. Start one with: nameatlas worker"))
        return dg.execute_job(portable_job(self.settings, self.make_graph, job), **options).success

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


def _close_killed_runs(instance: dg.DagsterInstance) -> None:
    """With the lock in hand, any run of this command that still looks alive is dead."""
    for run in instance.get_runs(dg.RunsFilter(statuses=UNFINISHED)):
        if PART_TAG in run.tags and not run.parent_run_id:
            instance.report_run_failed(run, "The process that ran this build was killed.")

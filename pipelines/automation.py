"""What the Dagster daemon does unattended. The schedule and the mirror sensor are off until someone turns them on."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import dagster as dg

from nameatlas.assets.graph import Graph
from nameatlas.assets.runs import BUILD_TAG, is_from_command, job_name
from nameatlas.pipelines.changes import decide
from nameatlas.pipelines.events import Event, plain_events
from nameatlas.pipelines.jobs import job_definitions, publishing
from nameatlas.pipelines.liveness import KILLED_TAG, fail_killed_runs
from nameatlas.pipelines.table_schedules import table_schedules
from nameatlas.pipelines.webhook import notify
from nameatlas.warehouse.releases.selection import MAIN_PART
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.updates import mirror_state

PARTS_LEFT_TAG = "nameatlas/parts_left"  # the run's own part, then those that are to follow it
_RECENT = timedelta(hours=6)
_ON = dg.DefaultSensorStatus.RUNNING


def definitions(graph: Graph, settings: Settings) -> dg.Definitions:
    """The assets and jobs, with their schedule and sensors."""
    base, parts = job_definitions(graph, settings), graph.runs(settings.parts)
    jobs = {job.name: job for job in base.jobs or ()}
    first, each_part = jobs[job_name(parts[0])], [jobs[job_name(part)] for part in graph.runs(())]
    automation = dg.Definitions(
        schedules=[_weekly_build(first, parts, settings), *table_schedules(settings)],
        sensors=[
            _mirror_changed(first, parts, settings),
            _next_part(each_part, settings),
            _killed_runs(settings),
            _notify_webhook(settings),
        ],
    )
    return dg.Definitions.merge(base, automation)


def _request(parts: Sequence[str], tags: dict[str, str], run_key: str | None = None, **config: Any) -> dg.RunRequest:
    """A run of the first of these parts. Each has a run of its own, so that its failure holds back no other."""
    tags = tags | {PARTS_LEFT_TAG: ",".join(parts)}
    return dg.RunRequest(run_key, publishing(parts[:1], **config), tags, job_name(parts[0]))


def _weekly_build(job: Any, parts: Sequence[str], settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(
        cron_schedule=settings.schedule,
        job=job,
        execution_timezone="UTC",
        description="Asks publishers for new editions of unpinned files, and rebuilds what depends on a change.",
    )
    def weekly_build() -> dg.RunRequest:
        return _request(parts, {}, refresh=True)

    return weekly_build


def _mirror_changed(job: Any, parts: Sequence[str], settings: Settings) -> dg.SensorDefinition:
    @dg.sensor(
        job=job,
        minimum_interval_seconds=settings.sensor_seconds,
        description="Builds when a file in the mirror, a team's list or its corrections are new or have changed.",
    )
    def mirror_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        decision = decide(context, mirror_state(settings))
        return decision if isinstance(decision, dg.SkipReason) else _request(parts, decision)

    return mirror_changed


def _next_part(jobs: Sequence[Any], settings: Settings) -> dg.SensorDefinition:
    @dg.sensor(
        jobs=jobs,
        minimum_interval_seconds=settings.sensor_seconds,
        default_status=_ON,
        description="Goes on to the next part of a build that `weekly_build` or `mirror_changed` began.",
    )
    def next_part(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        ended = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE]
        for run in context.instance.get_runs(dg.RunsFilter(statuses=ended, updated_after=datetime.now(UTC) - _RECENT)):
            part, *later = run.tags.get(PARTS_LEFT_TAG, "").split(",")
            if later and (run.is_success or part != MAIN_PART):
                # Dagster launches each run key once.
                yield _request(later, {BUILD_TAG: run.tags.get(BUILD_TAG, run.run_id)}, run_key=run.run_id)

    return next_part


def _killed_runs(settings: Settings) -> dg.SensorDefinition:
    @dg.sensor(
        minimum_interval_seconds=settings.sensor_seconds,
        default_status=_ON,
        description="Marks a run as failed once its process is gone, so that it is reported and holds up no other.",
    )
    def killed_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        failed = fail_killed_runs(settings.home, context.instance)
        return dg.SkipReason(f"Marked as failed: {', '.join(failed)}." if failed else "No run was killed.")

    return killed_runs


def _notify_webhook(settings: Settings) -> dg.SensorDefinition:
    @dg.run_failure_sensor(
        default_status=_ON if settings.webhook_url else dg.DefaultSensorStatus.STOPPED,
        minimum_interval_seconds=settings.sensor_seconds,
        description="Posts each failed run, with the steps and checks that failed it, to `webhook_url`.",
    )
    def notify_webhook(context: dg.RunFailureSensorContext) -> None:
        run = context.dagster_run
        if is_from_command(run) and KILLED_TAG not in run.tags:
            return  # the command has posted it
        events = plain_events(context.instance.all_logs(run.run_id), settings)
        failures = [event for event in events if event.kind == "failed"]
        notify(settings, failures or [Event("failed", text=context.failure_event.message or "")])

    return notify_webhook

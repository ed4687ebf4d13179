"""What the Dagster daemon does unattended. The schedule and the mirror sensor are off until someone turns them on."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import dagster as dg

from nameatlas.assets.graph import Graph
from nameatlas.assets.release import BUILD_TAG
from nameatlas.pipelines.events import UNFINISHED, Event, plain_events
from nameatlas.pipelines.jobs import BUILD_ALL, asset_keys, job_definitions, job_name, publishing
from nameatlas.pipelines.webhook import notify
from nameatlas.warehouse.releases.selection import MAIN_PART
from nameatlas.warehouse.settings import PARTS, Settings
from nameatlas.warehouse.sources.updates import mirror_state

# A run that was killed stays unfinished in Dagster, and mustn't hold up the sensor for ever.
LONGEST_RUN = timedelta(hours=6)
JOBS = {BUILD_ALL, *map(job_name, PARTS)}
PARTS_LEFT_TAG = "nameatlas/parts_left"  # the run's own part, then those that are to follow it


def definitions(graph: Graph, settings: Settings) -> dg.Definitions:
    """The assets and jobs, with their schedule and sensors."""
    automation = dg.Definitions(
        schedules=[_weekly_build(graph, settings)],
        sensors=[_mirror_changed(graph, settings), _next_part(graph, settings), _notify_webhook(settings)],
    )
    return dg.Definitions.merge(job_definitions(graph, settings), automation)


def _request(
    graph: Graph, parts: Sequence[str], tags: dict[str, str], refresh: bool = False, run_key: str | None = None
) -> dg.RunRequest:
    """A run of the first of these parts. Each has a run of its own, so that its failure holds back no other."""
    return dg.RunRequest(
        run_key,
        publishing(parts[:1], refresh=refresh),
        tags | {PARTS_LEFT_TAG: ",".join(parts)},
        asset_selection=sorted(asset_keys(graph, parts[0])),
    )


def _weekly_build(graph: Graph, settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(cron_schedule=settings.schedule, job_name=BUILD_ALL, execution_timezone="UTC")
    def weekly_build() -> dg.RunRequest:
        """Asks publishers for new editions of unpinned files, and rebuilds what depends on a change."""
        return _request(graph, graph.chosen(settings.parts), {}, refresh=True)

    return weekly_build


def _mirror_changed(graph: Graph, settings: Settings) -> dg.SensorDefinition:
    @dg.sensor(job_name=BUILD_ALL, minimum_interval_seconds=settings.sensor_seconds)
    def mirror_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Builds when a file in the mirror, or a team's own list, is new or has changed."""
        cursor = json.loads(context.cursor or '{"seen": {}, "built": {}}')
        state = mirror_state(settings)
        context.update_cursor(json.dumps(cursor | {"seen": state}))
        changed = sorted({source for source, _ in state.items() ^ cursor["built"].items()})
        if not changed:
            return dg.SkipReason("Nothing has changed.")
        if state != cursor["seen"]:
            return dg.SkipReason(f"Waiting for {', '.join(changed)} to settle: a copy may be under way.")
        if _is_building(context.instance):
            return dg.SkipReason("Waiting for the build in progress.")
        context.update_cursor(json.dumps({"seen": state, "built": state}))
        return _request(graph, graph.chosen(settings.parts), {"nameatlas/changed": ", ".join(changed)[:200]})

    return mirror_changed


def _next_part(graph: Graph, settings: Settings) -> dg.SensorDefinition:
    running = dg.DefaultSensorStatus.RUNNING

    @dg.sensor(job_name=BUILD_ALL, minimum_interval_seconds=settings.sensor_seconds, default_status=running)
    def next_part(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Goes on to the next part of a build that `weekly_build` or `mirror_changed` began."""
        ended = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE]
        recent = dg.RunsFilter(job_name=BUILD_ALL, statuses=ended, updated_after=datetime.now(UTC) - LONGEST_RUN)
        for run in context.instance.get_runs(recent):
            part, *later = run.tags.get(PARTS_LEFT_TAG, "").split(",")
            if later and (run.is_success or part != MAIN_PART):
                # Dagster launches each run key once.
                yield _request(graph, later, {BUILD_TAG: run.tags.get(BUILD_TAG, run.run_id)}, run_key=run.run_id)

    return next_part


def _is_building(instance: dg.DagsterInstance) -> bool:
    recent = dg.RunsFilter(statuses=UNFINISHED, created_after=datetime.now(UTC) - LONGEST_RUN)
    return any(run.job_name in JOBS for run in instance.get_runs(recent))


def _notify_webhook(settings: Settings) -> dg.SensorDefinition:
    status = dg.DefaultSensorStatus.RUNNING if settings.webhook_url else dg.DefaultSensorStatus.STOPPED

    @dg.run_failure_sensor(default_status=status, minimum_interval_seconds=settings.sensor_seconds)
    def notify_webhook(context: dg.RunFailureSensorContext) -> None:
        """Posts each failed run, with the steps and checks that failed it, to `webhook_url`."""
        events = plain_events(context.instance.all_logs(context.dagster_run.run_id))
        failures = [event for event in events if event.kind == "failed"]
        notify(settings, failures or [Event("failed", text=context.failure_event.message or "")])

    return notify_webhook

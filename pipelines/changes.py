"""When `mirror_changed` builds: once for each change, and again if that build was cut short."""

import json
import uuid
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta

import dagster as dg
from dagster._core.events import RunFailureReason
from dagster._core.storage.dagster_run import NOT_FINISHED_STATUSES
from dagster._core.storage.tags import RUN_FAILURE_REASON_TAG

from nameatlas.assets.runs import BUILD_ALL, BUILD_TAG, job_name
from nameatlas.warehouse.settings import PARTS

CHANGED_TAG = "nameatlas/changed"
_JOBS = {BUILD_ALL, *map(job_name, PARTS)}
_LONGEST_RUN = timedelta(hours=6)  # a run that hangs mustn't hold up the sensor for ever
_MOST_TRIES = 3  # a build that runs out of memory would be killed every time
_LONGEST_TAG = 200


@dataclass(frozen=True)
class _Cursor:
    seen: dict[str, str] = field(default_factory=dict)  # the files' state at the last tick
    built: dict[str, str] = field(default_factory=dict)  # and at the last request, which the rest describes
    changed: str = ""
    build: str = ""
    tries: int = 0


def decide(context: dg.SensorEvaluationContext, state: dict[str, str]) -> dict[str, str] | dg.SkipReason:
    """The tags of the build to start, or why there is none."""
    cursor = _Cursor(**json.loads(context.cursor or "{}"))
    _save(context, replace(cursor, seen=state))
    changed = ", ".join(sorted({source for source, _ in state.items() ^ cursor.built.items()}))
    if changed and state != cursor.seen:
        return dg.SkipReason(f"Waiting for {changed} to settle: a copy may be under way.")
    if _is_building(context.instance):
        return dg.SkipReason("Waiting for the build in progress.")
    if not changed:
        runs = context.instance.get_runs(dg.RunsFilter(tags={BUILD_TAG: cursor.build}))
        if all(run.is_success for run in runs):
            return dg.SkipReason("Nothing has changed.")
        if not any(map(_was_cut_short, runs)) or cursor.tries >= _MOST_TRIES:
            return dg.SkipReason(f"The build for {cursor.changed} failed, and nothing has changed since.")
    request = _Cursor(state, state, changed or cursor.changed, uuid.uuid4().hex, 1 if changed else cursor.tries + 1)
    _save(context, request)
    return {BUILD_TAG: request.build, CHANGED_TAG: request.changed[:_LONGEST_TAG]}


def _save(context: dg.SensorEvaluationContext, cursor: _Cursor) -> None:
    context.update_cursor(json.dumps(asdict(cursor)))


def _is_building(instance: dg.DagsterInstance) -> bool:
    recent = dg.RunsFilter(statuses=NOT_FINISHED_STATUSES, created_after=datetime.now(UTC) - _LONGEST_RUN)
    return any(run.job_name in _JOBS for run in instance.get_runs(recent))


def _was_cut_short(run: dg.DagsterRun) -> bool:
    """A step that failed by itself would only fail again."""
    return not run.is_success and run.tags.get(RUN_FAILURE_REASON_TAG) != RunFailureReason.STEP_FAILURE.value

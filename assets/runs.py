"""What a run's job is called, what its tags say of it, and how a step of it fails."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.steps.progress import logging_to

BUILD_ALL = "build_all"
BUILD_TAG = "nameatlas/build"  # shared by the runs of one build, one for each part
PART_TAG = "nameatlas/part"  # only `nameatlas build` sets it
_DRIFT_FLAG = "build with --accept-drift"
_DRIFT_CONFIG = "open the launchpad, and set `accept_drift: true` for the resource `nameatlas`"
_BUILD_COMMAND = re.compile(r"run `nameatlas build(?: (\w+))?`")


def job_name(part: str) -> str:
    return f"build_{part}"


def is_from_command(run: dg.DagsterRun) -> bool:
    """A re-execution inherits the tags of its parent."""
    return PART_TAG in run.tags and not run.parent_run_id


def build_id(run: dg.DagsterRun) -> str:
    return run.run_id if run.parent_run_id else run.tags.get(BUILD_TAG, run.run_id)


def for_its_reader(text: str, run: dg.DagsterRun) -> str:
    """Someone in the UI is told what to do there."""
    if is_from_command(run):
        return text
    return _BUILD_COMMAND.sub(_as_job, text).replace(_DRIFT_FLAG, _DRIFT_CONFIG)


def _as_job(command: re.Match[str]) -> str:
    part = command[1]
    return f"launch the job `{job_name(part) if part else BUILD_ALL}`"


@contextmanager
def explained(context: dg.OpExecutionContext) -> Iterator[None]:
    """Progress goes to the step's log. An error written for the user heads the failure, with no trace of its causes."""
    try:
        with logging_to(context.log):
            yield
    except NameAtlasError as error:
        raise dg.Failure(for_its_reader(str(error), context.run), allow_retries=False) from None

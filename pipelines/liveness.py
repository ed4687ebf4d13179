"""Telling a run that is slow from one whose process was killed, which Dagster would show as started for ever.

A run holds a lock on a file of its own, and the system frees that lock when the process dies.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg

KILLED_TAG = "nameatlas/killed"
_FOLDER = ".running"


@contextmanager
def marked_alive(home: Path, run_id: str) -> Iterator[None]:
    mark = home / _FOLDER / run_id
    if mark.exists():  # `nameatlas build` marks its runs before it makes them
        yield
        return
    mark.parent.mkdir(parents=True, exist_ok=True)
    draft = mark.with_name(f".{run_id}")
    with draft.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        draft.rename(mark)  # so that nobody finds it unlocked
        try:
            yield
        finally:
            mark.unlink(missing_ok=True)


def fail_killed_runs(home: Path, instance: dg.DagsterInstance) -> list[str]:
    """Returns their ids."""
    failed = []
    for mark in (home / _FOLDER).glob("[!.]*"):
        with suppress(BlockingIOError, FileNotFoundError), mark.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A run that this instance doesn't know may belong to another on the same home.
            if mark.exists() and (run := instance.get_run_by_id(mark.name)):
                if not run.is_finished:
                    instance.add_run_tags(run.run_id, {KILLED_TAG: "true"})
                    instance.report_run_failed(run, "The process that ran this build was killed.")
                    failed.append(run.run_id)
                mark.unlink()
    return failed

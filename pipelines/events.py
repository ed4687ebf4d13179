"""What happens in a run, in a few plain events. They are read from Dagster's log, whichever process wrote them."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import dagster as dg

from nameatlas.assets.keys import step_name
from nameatlas.assets.metadata import LEFT_OUT
from nameatlas.warehouse.settings import Settings

POLL_SECONDS = 0.4
_LOG_KINDS: dict[int | str, str] = {logging.INFO: "message", logging.WARNING: "warning"}
FINISHED = ("built", "reused", "missing", "excluded")


@dataclass(frozen=True)
class Event:
    # Of a build: waiting, planning, planned, interrupted.
    # Of a step: started, message, warning, failed, one of FINISHED, or doubt for a check that only warns.
    kind: str
    step: str = ""
    text: str = ""  # a reason, a message, or the parts that a release holds
    count: int | None = None  # a table's rows, a part's steps, or the release's id
    time: float = 0
    part: str = ""

    @property
    def cause(self) -> str:
        return f"{self.step}: {self.text}" if self.step else self.text


@contextmanager
def following(
    instance: dg.DagsterInstance, run_id: str, settings: Settings, listen: Callable[[Event], None]
) -> Iterator[None]:
    """Reports the events of the run while the block runs, and all of them before it ends."""
    done = threading.Event()

    def follow() -> None:
        cursor, last_round = None, False
        while not last_round:
            last_round = done.wait(POLL_SECONDS)
            page = instance.get_records_for_run(run_id, cursor)
            cursor = page.cursor
            for event in plain_events([record.event_log_entry for record in page.records], settings):
                listen(event)

    with ThreadPoolExecutor(1) as pool:
        follower = pool.submit(follow)
        try:
            yield
        finally:
            done.set()
        follower.result()


def plain_events(entries: Sequence[dg.EventLogEntry], settings: Settings) -> list[Event]:
    return [
        replace(event, step=step_name(event.step or entry.step_key or "", settings), time=entry.timestamp)
        for entry in entries
        if (event := _plain(entry))
    ]


def _plain(entry: dg.EventLogEntry) -> Event | None:
    if not (event := entry.dagster_event):
        # Errors are left out: they are Dagster's, one for each step that a failure upstream kept from running.
        kind = _LOG_KINDS.get(entry.level)
        return Event(kind, text=entry.user_message) if kind else None
    data: Any = event.event_specific_data
    match event.event_type:
        case dg.DagsterEventType.STEP_START:
            return Event("started")
        case dg.DagsterEventType.STEP_OUTPUT:
            return _finished(data.output_name, {key: each.value for key, each in data.metadata.items()})
        case dg.DagsterEventType.ASSET_CHECK_EVALUATION if not data.passed and data.description:
            return Event("doubt", text=data.description) if data.severity == dg.AssetCheckSeverity.WARN else None
        case dg.DagsterEventType.STEP_FAILURE:
            return _failed(data)
        case dg.DagsterEventType.RUN_FAILURE if data and data.error and not data.first_step_failure_event:
            return Event("interrupted") if _is_interruption(data) else Event("failed", text=_root_cause(data.error))
    return None


def _finished(output: str, metadata: dict[str, Any]) -> Event | None:
    """An op may have several assets, whose outputs bear their names, and outputs that are no steps."""
    step = "" if output == "result" else output
    if reason := metadata.get(LEFT_OUT):
        return Event("missing" if metadata.get("missing") else "excluded", step, reason)
    if "reused" not in metadata:
        return None
    count = metadata.get("dagster/row_count", metadata.get("release"))
    return Event("reused" if metadata["reused"] else "built", step, metadata.get("parts", ""), count)


def _failed(failure: Any) -> Event:
    if _is_interruption(failure):
        return Event("interrupted")
    if failure.user_failure_data:
        return Event("failed", text=failure.user_failure_data.description)
    return Event("failed", text=_root_cause(failure.error) if failure.error else "it stopped without saying why")


def _is_interruption(failure: Any) -> bool:
    return bool(failure.error and failure.error.cls_name == "DagsterExecutionInterruptedError")


def _root_cause(error: Any) -> str:
    """Dagster wraps the error of a step in one of its own."""
    while error.cause and (error.cls_name or "").startswith("Dagster"):
        error = error.cause
    return error.message.strip()

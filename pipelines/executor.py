"""An executor that runs independent steps at the same time, each on a thread of one process.

Dagster's own start a process for each step, which spends longer importing than most steps take, or run one step at a
time. DuckDB, Polars, TensorFlow and XGBoost all work outside Python's global lock, so threads are enough.
"""

import multiprocessing
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import dagster as dg
from dagster._core.execution.api import ExecuteRunWithPlanIterable
from dagster._core.execution.context_creation_job import PlanExecutionContextManager
from dagster._core.execution.plan.execute_plan import dagster_event_sequence_for_step
from dagster._core.execution.plan.objects import step_failure_event_from_exc_info
from dagster._core.execution.retries import RetryMode
from dagster._utils.interrupts import check_captured_interrupt

from nameatlas.pipelines.connections import kept_connections
from nameatlas.pipelines.imports import import_one_at_a_time
from nameatlas.pipelines.liveness import marked_alive
from nameatlas.warehouse.connection import open_duckdb
from nameatlas.warehouse.settings import Settings

_STEP_BYTES = 3_000_000_000  # what the largest steps need
_POLL_SECONDS = 0.1


def steps_at_once(settings: Settings) -> int:
    """One more than there are cores, since a step also waits for the disk and for Python, if the memory allows it."""
    if settings.concurrent_steps:
        return settings.concurrent_steps
    with open_duckdb() as connection:  # it knows a container's limits
        [(cores, memory)] = connection.sql(
            "SELECT current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()
    return max(min(cores + 1, memory // _STEP_BYTES), 1)


def thread_executor(settings: Settings) -> dg.ExecutorDefinition:
    limit = dg.Field(int, is_required=False, description="How many steps may run at a time.")

    @dg.executor(name="threads", config_schema={"max_concurrent": limit})
    def threads(context: dg.InitExecutorContext) -> dg.Executor:
        return _ThreadExecutor(settings.home, context.executor_config.get("max_concurrent") or steps_at_once(settings))

    return threads


class _ThreadExecutor(dg.Executor):
    def __init__(self, home: Path, max_concurrent: Any) -> None:
        self.home, self.max_concurrent = home, max_concurrent

    @property
    def retries(self) -> RetryMode:
        return RetryMode.DISABLED

    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        import_one_at_a_time()
        resources = PlanExecutionContextManager(
            job=plan_context.job,
            retry_mode=self.retries,
            execution_plan=execution_plan,
            run_config=plan_context.run_config,
            dagster_run=plan_context.dagster_run,
            instance=plan_context.instance,
        )
        with marked_alive(self.home, plan_context.run_id), kept_connections(plan_context.instance):
            yield from ExecuteRunWithPlanIterable(execution_plan, self._run_steps, resources)

    def _run_steps(self, job_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
        behind = _steps_behind(execution_plan.get_executable_step_deps())
        reports: SimpleQueue[dg.DagsterEvent | str] = SimpleQueue()
        running: dict[str, Any] = {}
        with execution_plan.start(self.retries, lambda step: -behind.get(step.key, 0), self.max_concurrent) as plan:
            while running or not plan.is_complete:
                if check_captured_interrupt():
                    yield from _abandon(running)
                for step in plan.get_steps_to_execute():
                    running[step.key] = job_context.for_step(step, plan.get_known_state())
                    threading.Thread(target=_run_step, args=(running[step.key], reports), daemon=True).start()
                with suppress(Empty):
                    if isinstance(report := reports.get(timeout=_POLL_SECONDS), str):
                        del running[report]
                        plan.verify_complete(job_context, report)
                    else:
                        yield report
                        plan.handle_event(report)
                yield from plan.plan_events_iterator(job_context)


def _steps_behind(dependencies: Mapping[str, set[str]]) -> dict[str, int]:
    """The length of the longest chain that waits for each step. Starting the longest first ends the run soonest."""
    behind = dict.fromkeys(dependencies, 0)
    for step in reversed(list(TopologicalSorter(dependencies).static_order())):
        for upstream in dependencies[step]:
            behind[upstream] = max(behind[upstream], behind[step] + 1)
    return behind


def _run_step(context: Any, reports: SimpleQueue[dg.DagsterEvent | str]) -> None:
    """Reports the step's events, and then its key."""
    try:
        for event in dagster_event_sequence_for_step(context):
            reports.put(event)
    finally:
        reports.put(context.step.key)


def _abandon(running: Mapping[str, Any]) -> Iterator[dg.DagsterEvent]:
    """A thread can't be stopped, so it is left to end with its process. The store is as safe as after a kill."""
    try:
        raise dg.DagsterExecutionInterruptedError
    except dg.DagsterExecutionInterruptedError:
        for context in running.values():
            yield step_failure_event_from_exc_info(context, sys.exc_info())
        for child in multiprocessing.active_children():
            child.terminate()
        raise

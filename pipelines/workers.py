"""Scale-out: the same jobs on Dagster's Celery executor, with Redis as the broker and a shared home folder."""

import os
import socket
from collections.abc import Callable, Iterator
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

import dagster as dg
from dagster._core.execution.retries import RetryMode

from nameatlas.assets.graph import Graph
from nameatlas.pipelines.instance import instance_folder
from nameatlas.pipelines.jobs import job_definitions
from nameatlas.pipelines.liveness import marked_alive
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import SECRETS, Settings

try:
    from celery import Celery
    from dagster_celery.config import DEFAULT_CONFIG
    from dagster_celery.executor import CeleryExecutor
    from dagster_celery.make_app import make_app
    from dagster_celery.tasks import create_task
    from kombu.exceptions import OperationalError
except ImportError as error:
    raise NameAtlasError('workers need the celery extra: run `pip install ".[celery]"` in the checkout') from error


def _app_arguments(settings: Settings) -> dict[str, Any]:
    # A step is acknowledged only when done, so that of a killed worker goes back on the queue after the timeout.
    redelivery = {
        "visibility_timeout": settings.redeliver_seconds,
        "unacked_restore_throttle": 1,
        "unacked_mutex_expire": 10,
    }
    defaults: dict[str, Any] = DEFAULT_CONFIG
    options = defaults | {
        "task_acks_late": True,
        "broker_transport_options": defaults["broker_transport_options"] | redelivery,
    }
    return {"broker": settings.broker_url, "backend": settings.broker_url, "config_source": options}


def executor(settings: Settings) -> dg.ExecutorDefinition:
    class MarkedExecutor(CeleryExecutor):
        def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[dg.DagsterEvent]:
            with marked_alive(settings.home, plan_context.run_id):
                yield from super().execute(plan_context, execution_plan)

    return dg.ExecutorDefinition(
        "celery",
        requirements=dg.multiple_process_executor_requirements(),
        executor_creation_fn=lambda context: MarkedExecutor(RetryMode.DISABLED, **_app_arguments(settings)),
    )


def has_idle_worker(settings: Settings) -> bool:
    with make_app(_app_arguments(settings)) as app:
        _require_broker(app)
        return bool(app.control.ping(limit=1))


def run_worker(settings: Settings) -> None:
    """One step at a time, in this process, so that TensorFlow and the rest are imported once."""
    instance_folder(settings)
    app = make_app(_app_arguments(settings))
    _require_broker(app)
    create_task(app)
    name = f"nameatlas-{os.getpid()}@{socket.gethostname()}"
    app.worker_main(["worker", "--pool=solo", "--concurrency=1", "--without-mingle", "--without-gossip", "-n", name])


def _require_broker(app: Celery) -> None:
    try:
        with app.connection() as connection:
            connection.ensure_connection(max_retries=1)
    except OperationalError as error:
        raise NameAtlasError(f"the broker in broker_url can't be reached: {error}") from error


def portable_job(settings: Settings, make_graph: Callable[[Settings], Graph], name: str) -> Any:
    """A worker makes the job again from the settings of the build. Secrets it takes from its own environment."""
    os.environ["NAMEATLAS_BROKER_URL"] = settings.broker_url  # this process makes the job again too
    factory = f"{make_graph.__module__}:{make_graph.__name__}"
    arguments: Any = (settings.without_secrets(), factory, name)
    return dg.build_reconstructable_job(
        __name__, remade_job.__name__, arguments, reconstructor_working_directory=str(settings.home / "dagster")
    )


def remade_job(values: dict[str, Any], graph_factory: str, name: str) -> dg.JobDefinition:
    own = Settings.load()
    settings = Settings(**{secret: getattr(own, secret) for secret in SECRETS}).overridden(**values)
    settings = replace(settings, tables=Settings.load(folder=settings.folder, home=settings.home).tables)
    return job_definitions(resolve_name(graph_factory)(settings), settings).resolve_job_def(name)

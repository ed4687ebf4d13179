"""The Dagster instance that keeps the history of runs, in the home folder."""

import os
import re
from pathlib import Path
from typing import Any

import dagster as dg

from nameatlas.warehouse.files import write_json
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.settings import Settings

_INSTANCE_URL = "NAMEATLAS_INSTANCE_URL"


def instance_folder(settings: Settings) -> Path:
    """A `DAGSTER_HOME`, whose `dagster.yaml` is written from the settings each time."""
    folder = settings.home / "dagster"
    if not folder.exists():
        _create(folder)
    write_json(folder / "dagster.yaml", _config(settings))  # JSON is YAML
    return folder


def _create(folder: Path) -> None:
    """Dagster makes its SQLite tables one by one, and never finishes the job after a kill. So it does that aside."""
    with Archive(folder.parent).locked(), Archive(folder.parent).draft() as draft:
        if not folder.exists():
            draft.mkdir()
            with dg.DagsterInstance.local_temp(str(draft)) as instance:
                _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
            draft.rename(folder)


def open_instance(settings: Settings) -> dg.DagsterInstance:
    # Dagster takes the path of `dagster.yaml` for a glob, so it would miss the file under a folder with brackets.
    instance = dg.DagsterInstance.local_temp(str(instance_folder(settings)), overrides=_config(settings))
    # There are none. But Dagster would reset all logging as each run starts, and deadlock with a run that is logging.
    instance.get_yaml_python_handlers = list  # type: ignore[method-assign]
    return instance


def _config(settings: Settings) -> dict[str, Any]:
    config: dict[str, Any] = {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        "python_logs": {"python_log_level": "INFO"},  # for the terminal: the event log keeps every event
        "run_monitoring": {"enabled": True},  # fails a run whose process never started
        # Capturing a step's output would swallow the progress display. Its messages reach the event log anyway.
        "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
    }
    if settings.instance_url:
        # By name, so that its password stays off the disk. SQLAlchemy's default driver isn't the one Dagster uses.
        os.environ[_INSTANCE_URL] = re.sub(r"^postgres(ql)?://", "postgresql+psycopg2://", settings.instance_url)
        config["storage"] = {"postgres": {"postgres_url": {"env": _INSTANCE_URL}}}
    return config

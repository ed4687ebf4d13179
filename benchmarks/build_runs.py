"""Running `nameatlas` in a process of its own, and reading from Dagster what a build did."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import NAMEATLAS

from nameatlas.pipelines.events import Event, plain_events
from nameatlas.pipelines.instance import open_instance
from nameatlas.warehouse.settings import Settings


@dataclass(frozen=True)
class Cost:
    started: float
    seconds: float
    cpu_seconds: float
    peak_mb: int

    def row(
        self, feature: str, size: int, baseline: str | None = None, against: "Cost | None" = None
    ) -> dict[str, Any]:
        return {
            "feature": feature,
            "interface": "command",
            "size": size,
            "seconds": self.seconds,
            "baseline": baseline,
            "baseline_seconds": against and against.seconds,
            "peak_mb": self.peak_mb,
            "cpu_seconds": self.cpu_seconds,
        }


def fresh_home(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise SystemExit(f"{folder} is not empty, so a build in it would not be cold")
    return folder.resolve()


def run_build(home: Path, *parts: str) -> Cost:
    started = time.time()
    environment = os.environ | {"NAMEATLAS_HOME": str(home), "NAMEATLAS_FOLDER": str(home)}
    process = subprocess.Popen([*NAMEATLAS, "build", *parts], env=environment, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"the build ended with status {process.returncode}")
    return Cost(started, time.time() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def events_since(home: Path, moment: float) -> list[Event]:
    settings = Settings(home=home)
    with open_instance(settings) as instance:
        entries = [entry for run in reversed(instance.get_runs()) for entry in instance.all_logs(run.run_id)]
    return [event for event in plain_events(entries, settings) if event.time >= moment]

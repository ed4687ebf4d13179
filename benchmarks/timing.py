"""Timing a call or a whole process, and the row that a benchmark reports."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

NAMEATLAS = (sys.executable, "-m", "nameatlas")
# A process inherits its parent's peak memory, so a small one has to stand between the benchmark and the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss // 1024)
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    processor_seconds: float
    peak_mb: int


def process_cost(command: Sequence[object], repeats: int = 1) -> Cost:
    """The median run, from start to exit."""
    costs = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        seconds, processor_seconds, peak_mb = done.stdout.split()
        costs.append(Cost(float(seconds), float(processor_seconds), int(peak_mb)))
    return sorted(costs)[repeats // 2]


def call_cost(action: Callable[[], object], repeats: int = 1) -> Cost:
    """The median call. The peak is that of this whole process so far."""
    times = []
    for _ in range(repeats):
        start, processor_start = time.perf_counter(), time.process_time()
        action()
        times.append((time.perf_counter() - start, time.process_time() - processor_start))
    return Cost(*sorted(times)[repeats // 2], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)


def result_row(feature: str, interface: str, size: int, ours: Cost, baseline: str, theirs: Cost) -> dict[str, Any]:
    return {
        "feature": feature,
        "interface": interface,
        "size": size,
        "seconds": ours.seconds,
        "processor_seconds": ours.processor_seconds,
        "baseline": baseline,
        "baseline_seconds": theirs.seconds,
        "baseline_processor_seconds": theirs.processor_seconds,
        "peak_mb": ours.peak_mb,
    }

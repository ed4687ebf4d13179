"""Dagster definitions, jobs, schedules, sensors and executors."""

import gc
import os

# Set before the libraries load, for a process that runs steps. Users' own values win.
for _variable, _value in {
    # Polars gives memory back within half a second, and then faults it in again 4 kB at a time.
    "POLARS_THP": "1",
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:3000",
    # Idle threads would spin on the cores that other steps need. One BLAS thread also adds in one order everywhere.
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_NUM_THREADS": "1",
}.items():
    os.environ.setdefault(_variable, _value)

# The libraries leave a million objects, which the collector would otherwise walk again and again while steps wait.
gc.set_threshold(50_000)

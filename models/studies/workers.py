"""Training small nets side by side, each in a process with one thread.

At batch 32 a net can't keep a second core busy. One thread also makes a seed enough for the same weights, without
TensorFlow's determinism switch, under which Keras refuses to compile with XLA.
"""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

import loky

_ONE_THREAD = dict.fromkeys(
    ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"
)
# oneDNN picks its kernels by processor, and announces as much from every worker.
_PLAIN_KERNELS = {"TF_ENABLE_ONEDNN_OPTS": "0"}
_MOST_WORKERS = 6  # each holds its own TensorFlow
_IDLE_SECONDS = 30  # so that none outlives a build that was killed


@contextmanager
def workers(jobs: int, niceness: int = 0) -> Iterator[Executor]:
    count = min(jobs, loky.cpu_count(), _MOST_WORKERS)
    executor = loky.ProcessPoolExecutor(
        count, timeout=_IDLE_SECONDS, initializer=os.nice, initargs=(niceness,), env=_ONE_THREAD | _PLAIN_KERNELS
    )
    try:
        yield executor
    finally:
        executor.shutdown(kill_workers=True)

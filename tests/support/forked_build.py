"""`nameatlas build predictions` in a fork of a process that has its libraries loaded, which saves most of a start."""

import multiprocessing
import os
import signal
import sys
from contextlib import contextmanager, suppress

from nameatlas.cli.main import main

_LOADED = ["nameatlas.pipelines", "nameatlas.cli.build_display", "great_expectations", "sklearn.linear_model"]


@contextmanager
def forked_build(environment, terminal):
    """The process is killed on the way out."""
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(_LOADED)
    terminal.touch()
    process = forks.Process(target=_build, args=(environment, terminal))
    process.start()
    try:
        yield process
    finally:
        if process.is_alive():
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
        process.join()


def _build(environment, terminal):
    os.environ.update(environment)
    os.dup2(os.open(terminal, os.O_WRONLY | os.O_APPEND), sys.stderr.fileno())
    sys.exit(main(["build", "predictions"]))

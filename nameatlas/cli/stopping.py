"""Ending a command on Ctrl-C or SIGTERM."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from nameatlas.warehouse.files import remove_drafts

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_SIGNAL_STATUS = 128  # a shell adds the signal's number to this


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """Unwinding would wait for the queries that other threads are running."""
    usual = {number: signal.signal(number, _stop) for number in _SIGNALS}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _stop(number: int, frame: object) -> None:
    remove_drafts()
    os._exit(_SIGNAL_STATUS + number)

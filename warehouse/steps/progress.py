"""Where code deep in a step says what it is doing: in the step's log during a run, and else on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from logging import Logger

_step_log: ContextVar[Logger | None] = ContextVar("step_log", default=None)


def say(text: str) -> None:
    if log := _step_log.get():
        log.info(text)
    else:
        print(text, file=sys.stderr)


def warn(text: str) -> None:
    if log := _step_log.get():
        log.warning(text)
    else:
        print(text, file=sys.stderr)


@contextmanager
def logging_to(log: Logger) -> Iterator[None]:
    token = _step_log.set(log)
    try:
        yield
    finally:
        _step_log.reset(token)

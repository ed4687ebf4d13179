"""Importing libraries while steps run on several threads."""

import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import _bootstrap
from typing import Any

_STDERR = 2
_TENSORFLOW_NOTICES = re.compile(rb"WARNING: All log messages before absl.*\n|I0000 .* oneDNN custom operations .*\n")
_lock = threading.RLock()
_find_and_load = _bootstrap._find_and_load  # type: ignore[attr-defined]


def import_one_at_a_time() -> None:
    """Two threads that enter a library's circular imports at different modules get half-made ones, or a deadlock."""
    # Half imported, it breaks the queries with which other threads write Dagster's log.
    import sqlalchemy.orm  # noqa: F401

    _bootstrap._find_and_load = _load  # type: ignore[attr-defined]


def _load(name: str, *arguments: Any) -> Any:
    with _lock, _without_notices() if name == "tensorflow" else nullcontext():
        return _find_and_load(name, *arguments)


@contextmanager
def _without_notices() -> Iterator[None]:
    """TensorFlow prints them before it reads its log level. All else that is written meanwhile is passed on."""
    with os.fdopen(os.dup(_STDERR), "wb") as terminal, tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(terminal.fileno(), _STDERR)
            held.seek(0)
            terminal.write(_TENSORFLOW_NOTICES.sub(b"", held.read()))

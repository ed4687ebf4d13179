import csv
import io
import sys
from dataclasses import dataclass

import pytest

from nameatlas.cli.main import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def grid(self):
        return list(csv.reader(io.StringIO(self.out, newline="")))

    def column(self, heading):
        header, *rows = self.grid
        return [row[header.index(heading)] for row in rows]


@pytest.fixture
def released(small_release, isolated_test, tmp_path, monkeypatch):
    """The small world's release is the current one, and the working folder is empty."""
    monkeypatch.setenv("NAMEATLAS_HOME", str(small_release.home))
    monkeypatch.chdir(tmp_path)
    return small_release.release


@pytest.fixture
def run(released, capsys, monkeypatch):
    def command(*arguments, stdin=b"", terminal=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        return Outcome(main(list(map(str, arguments))), *capsys.readouterr())

    return command

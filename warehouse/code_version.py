"""A step's code version: a hash of its module and of all that it reaches, so no one has to remember to bump it."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

from nameatlas.warehouse.files import file_sha256, fingerprint

_IMPORT = re.compile(r"^\s*from (nameatlas\.(?:warehouse|models)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_DATA_FILE = re.compile(r"""["']([\w/]+\.(?:sql|toml|tsv|html|css|js|json))["']""")
# These decide where things are kept, never what they hold.
_PLUMBING = {"errors.py", "files.py", "settings.py", "store.py", "work.py"}


def _folder(package: str) -> Path:
    return Path(import_module(f"nameatlas.{package}").__path__[0])


def _is_plumbing(path: Path) -> bool:
    return path.name in _PLUMBING and path.parent == _folder("warehouse")


@cache
def _used_by(file: Path) -> frozenset[Path]:
    """Read from the text, because importing a step's lazy imports would load TensorFlow."""
    if file.suffix not in (".py", ".html"):
        return frozenset()
    text = file.read_text(encoding="utf-8")
    candidates = set()
    for module, names in _IMPORT.findall(text):
        _, package, *parts = module.split(".")
        path = _folder(package).joinpath(*parts)
        candidates |= {path.with_suffix(".py"), *(path / f"{name}.py" for name in re.findall(r"\w+", names))}
    for name in _DATA_FILE.findall(text):
        candidates |= {file.parent / name, *file.parent.glob(f"*/{name}"), _folder("warehouse") / "sql" / name}
    return frozenset(path for path in candidates if path.is_file() and not _is_plumbing(path))


@cache
def code_version(*roots: Path) -> str:
    reached, frontier = set[Path](), set(roots)
    while frontier:
        reached |= frontier
        frontier = {used for file in frontier for used in _used_by(file)} - reached
    return fingerprint(sorted(map(file_sha256, reached)))

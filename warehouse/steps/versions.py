"""A step's code version: a hash of the code, data files and libraries that it reaches, so nobody has to bump one.

Comments, docstrings, layout and the descriptions of tables are left out, since they shape no output.
"""

import ast
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from types import FunctionType, ModuleType

from nameatlas.warehouse.files import file_sha256, fingerprint
from nameatlas.warehouse.schema import Artifact, Column, Table

_TRACED = ("nameatlas.warehouse", "nameatlas.models", "nameatlas.assets")
_DECLARATIONS = "nameatlas.warehouse.tables"
# These decide where things are kept and how they get there, never what they hold.
_PLUMBING_MODULES = {
    "nameatlas.assets.step",
    *(f"nameatlas.warehouse.{name}" for name in ("errors", "files", "settings")),
    *(f"nameatlas.warehouse.steps.{name}" for name in ("progress", "store", "work")),
}
_PLUMBING_LIBRARIES = {"dagster", "filelock", "httpx", "tenacity"}
_DATA_FILE = re.compile(r"""["'](\w+\.(?:sql|toml|tsv|html|css|js|json))["']""")
_SQL_COMMENT_OR_TOKEN = re.compile(r"""--.*|('[^']*'|"[^"]*"|\w+|\S)""")


@dataclass(frozen=True)
class _File:
    digest: str
    uses: frozenset[Path] = frozenset()


@cache
def code_version(*roots: Path) -> str:
    reached, frontier = set[Path](), set(roots)
    while frontier:
        reached |= frontier
        frontier = {used for path in frontier for used in _read(path).uses} - reached
    return fingerprint(sorted(_read(path).digest for path in reached))


def undescribed(value: object) -> object:
    """A declaration without the words that are only there to be read."""
    match value:
        case Table():
            return replace(value, description="", columns=tuple(map(_bare_column, value.columns)))
        case Artifact():
            return replace(value, description="")
        case Column():
            return _bare_column(value)
        case tuple() | list():
            return list(map(undescribed, value))
        case FunctionType() | ModuleType():
            return value.__name__
    return value


def _bare_column(column: Column) -> Column:
    return column.but(meaning="", derived_from=())


@cache
def _read(path: Path) -> _File:
    text = path.read_text(encoding="utf-8")
    match path.suffix:
        case ".py":
            return _read_module(path, ast.parse(text))
        case ".sql":
            return _File(fingerprint(list(filter(None, _SQL_COMMENT_OR_TOKEN.findall(text)))))
        case ".toml":
            return _File(fingerprint(repr(tomllib.loads(text))))
    return _File(file_sha256(path), _data_files(path, text))


def _read_module(path: Path, tree: ast.Module) -> _File:
    """Traced from the syntax, because importing a step's lazy imports would load TensorFlow."""
    imports = list(_imports(tree))
    modules = {file for module, name in imports for file in _module_files(module, name)}
    declared = [_declared(module, name) for module, name in imports if module.startswith(_DECLARATIONS)]
    libraries = {module.partition(".")[0] for module, _ in imports} - {"nameatlas", *_PLUMBING_LIBRARIES}
    code = ast.dump(_without_docstrings(tree))
    digest = fingerprint([code, declared, {library: _library_versions(library) for library in libraries}])
    return _File(digest, _data_files(path, code) | modules)


def _imports(tree: ast.Module) -> Iterator[tuple[str, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from ((node.module or "", each.name) for each in node.names)
        elif isinstance(node, ast.Import):
            yield from ((each.name, "") for each in node.names)


def _module_files(module: str, name: str) -> Iterator[Path]:
    """In `from a import b`, the file is a's, or b's if that is a module too."""
    for candidate in {module, f"{module}.{name}"} - _PLUMBING_MODULES:
        if candidate.startswith(_TRACED) and not candidate.startswith(_DECLARATIONS):
            _, package, *parts = candidate.split(".")
            file = Path(import_module(f"nameatlas.{package}").__path__[0], *parts).with_suffix(".py")
            if file.is_file():
                yield file


def _declared(module: str, name: str) -> object:
    """Declarations count by their values, so that a change to one table touches only the code that imports it."""
    if module != _DECLARATIONS:
        return undescribed(getattr(import_module(module), name))
    values = vars(import_module(f"{module}.{name}"))
    return {constant: undescribed(value) for constant, value in values.items() if constant.isupper()}


def _without_docstrings(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return tree


def _data_files(path: Path, text: str) -> frozenset[Path]:
    """Those beside `path` that the text names."""
    return frozenset(file for name in _DATA_FILE.findall(text) if (file := path.with_name(name)).is_file())


@cache
def _library_versions(library: str) -> list[str]:
    """Empty for the standard library."""
    return [metadata.version(name) for name in sorted(_distributions().get(library, ()))]


_distributions = cache(metadata.packages_distributions)

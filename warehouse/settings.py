"""Settings: flags win over the environment, which wins over `nameatlas.toml`."""

import json
import os
import re
import tomllib
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from nameatlas.warehouse.errors import NameAtlasError

SETTINGS_FILE = "nameatlas.toml"
PARTS = ("predictions", "features", "studies")
# These may hold a password or a token, so they stay out of manifests, run configuration and task messages.
SECRETS = ("ollama_url", "webhook_url", "broker_url", "instance_url", "tables")
_CHOICES = {
    "licences": ("all", "permissive"),
    "embedding_engine": ("onnx", "ollama"),
    "executor": ("in_process", "celery"),
}
_KEY_PREFIX = re.compile(r"([A-Za-z]\w*(/\w+)*)?", re.ASCII)
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True)
class Settings:
    """Each field but `memory` is a key of `nameatlas.toml` and, as `NAMEATLAS_<FIELD>`, an environment variable."""

    home: Path = field(default_factory=lambda: user_data_path("nameatlas"))
    mirror: Path | None = None
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    licences: str = "all"
    overrides: Path | None = None
    strict: bool = False
    full: bool = False
    seed: int = 0
    grid_names: int = 50_000
    feature_names: int = 20_000
    embedding_engine: str = "onnx"
    embedding_model: str | None = None
    ollama_url: str = field(default="http://127.0.0.1:11434", repr=False)
    parts: tuple[str, ...] = ()
    refresh: bool = False
    keep_releases: int = 5
    max_moved_answers: float = 0.05
    max_lost_coverage: float = 0.2
    accept_drift: bool = False
    schedule: str = "0 3 * * 1"
    sensor_seconds: int = 60
    key_prefix: str = ""
    webhook_url: str | None = field(default=None, repr=False)
    executor: str = "in_process"
    concurrent_steps: int = 0
    broker_url: str = field(default="redis://127.0.0.1:6379/0", repr=False)
    redeliver_seconds: int = 900
    instance_url: str | None = field(default=None, repr=False)
    # A team's own lists: the `[sources.<id>]` tables, whose paths are relative to `folder`.
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    folder: Path = field(default_factory=Path.cwd)
    # The `[tables.<id>]` to keep scored in a team's database.
    tables: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)
    # Where these settings came from, for the home to remember once they have made a release.
    memory: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def release(self) -> Path:
        return self.home / "nameatlas.duckdb"

    def overridden(self, **changes: Any) -> "Settings":
        """With values as a person or a JSON document gives them."""
        known = {setting.name: setting.type for setting in fields(self)}
        return replace(self, **{name: _parse(name, known[name], value, self.folder) for name, value in changes.items()})

    def without_secrets(self) -> dict[str, Any]:
        """As JSON values, which `overridden` takes back."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in SECRETS}
        return json.loads(json.dumps({name: value for name, value in values.items() if value is not None}, default=str))

    @classmethod
    def load(cls, **flags: Any) -> "Settings":
        """Reads `nameatlas.toml` from the working folder, or else from the home folder."""
        given = {name: value for name in KEYS if (value := os.environ.get(variable(name)))}
        given |= {name: value for name, value in flags.items() if value is not None}
        values = {name: _parse(name, KEYS[name], value, Path.cwd()) for name, value in given.items()}
        folders = (values.get("folder", Path.cwd()), values.get("home", cls().home))
        if file := next((path for folder in folders if (path := folder / SETTINGS_FILE).is_file()), None):
            values = read_settings_file(file) | values | {"folder": file.parent}
        return cls(**values)


KEYS = {setting.name: setting.type for setting in fields(Settings) if setting.name != "memory"}


def variable(key: str) -> str:
    return f"NAMEATLAS_{key.upper()}"


def read_settings_file(file: Path) -> dict[str, Any]:
    try:
        stored = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise NameAtlasError(f"{file} is not valid TOML: {error}") from error
    if unknown := sorted(stored.keys() - KEYS.keys()):
        raise NameAtlasError(f"{file}: unknown setting {', '.join(unknown)}. The settings are: {', '.join(KEYS)}")
    return {name: _parse(name, KEYS[name], value, file.parent) for name, value in stored.items()}


def _parse(name: str, kind: Any, value: Any, folder: Path) -> Any:
    try:
        if name in _CHOICES:
            return {choice: choice for choice in _CHOICES[name]}[str(value).lower()]
        if name == "key_prefix" and not _KEY_PREFIX.fullmatch(value):
            raise ValueError(value)
        if kind in (Path, Path | None):
            return folder / Path(value).expanduser()
        if kind == tuple[str, ...]:
            return tuple(filter(None, map(str.strip, value.split(",") if isinstance(value, str) else value)))
        if kind is bool:
            return _TRUTH[str(value).lower()]
        if kind in (int, float) and not kind(str(value)) >= 0:
            raise ValueError(value)
        if kind == dict[str, dict[str, Any]] and not isinstance(value, dict):
            raise TypeError(value)
        return (str if kind == str | None else kind)(value)
    except (KeyError, TypeError, ValueError) as error:
        if name == "tables":  # the value may hold a password
            raise NameAtlasError(f"write each of the tables as [tables.<id>] in {SETTINGS_FILE}") from None
        expected = {bool: "true or false", int: "a whole number from 0", float: "a number from 0"}.get(kind)
        if name == "key_prefix":
            expected = "a word of letters, digits and _, or several with / between them"
        hint = " or ".join(_CHOICES.get(name, ())) or expected
        raise NameAtlasError(f"the setting {name} can't be {value!r}" + (f": use {hint}" if hint else "")) from error

"""A home remembers the settings that built it, so that a build from another folder or shell publishes the same.

Its `settings.json` names the `nameatlas.toml`, and keeps the variables that shape a release.
"""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import write_json
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.live import current_or_copied
from nameatlas.warehouse.releases.selection import MAIN_PART, RECORDED_SETTINGS
from nameatlas.warehouse.settings import SETTINGS_FILE, Settings, read_settings_file, variable
from nameatlas.warehouse.sources.catalogue import catalogue

MEMORY_FILE = "settings.json"
_KEPT = (*RECORDED_SETTINGS, "mirror", "overrides")
_CHOICE_OF_SOURCES = ("exclude", "include", "licences")


@dataclass(frozen=True)
class _Memory:
    file: str | None = None  # relative where it is the home's own, since a home may be moved
    variables: dict[str, Any] = field(default_factory=dict)
    # What the file or the default said of each variable's key. Once the file says something else, the file wins.
    overruled: dict[str, Any] = field(default_factory=dict)


def home_settings(**flags: Any) -> Settings:
    """As `Settings.load`, but what isn't given here is as at the home's last build."""
    settings = Settings.load(**flags)
    memory = _recall(settings)
    nearby = Path(os.environ.get(variable("folder"), "")).expanduser() / SETTINGS_FILE
    if memory.file and (settings.home / memory.file).is_file() and not nearby.is_file():
        settings = Settings.load(**flags, home=settings.home, folder=(settings.home / memory.file).parent)
    file = _file_of(settings)
    stated = Settings(**read_settings_file(file) if file else {}).without_secrets()
    kept = {
        key: value
        for key, value in memory.variables.items()
        if variable(key) not in os.environ and memory.overruled.get(key) == stated.get(key)
    }
    variables = kept | _given_variables(settings)
    where = SETTINGS_FILE if settings.folder == settings.home else str(file)
    memory = _Memory(where if file else None, variables, {key: stated.get(key) for key in variables})
    return replace(settings.overridden(**kept), memory=asdict(memory))


def build_settings(**flags: Any) -> Settings:
    """As `home_settings`, but refuses to go on without the file that built the home, or with another."""
    settings = home_settings(**flags)
    file, memory = _file_of(settings), _recall(settings)
    last = settings.home / memory.file if memory.file else None
    if not file and (last or _holds_unknown_lists(settings)):
        raise NameAtlasError(
            f"{settings.home} was built with {last or f'a {SETTINGS_FILE}'}, which can't be found. Build from the "
            f"folder that holds it, or write {settings.home / SETTINGS_FILE}: an empty file means the defaults"
        )
    is_another = file and last and last.is_file() and file.read_bytes() != last.read_bytes()
    if is_another and not os.environ.get(variable("folder")):
        raise NameAtlasError(
            f"{settings.home} was built with {last}, and {file} differs. To change over, build once with "
            f"{variable('folder')}={settings.folder}. To keep both, give each its own `home`"
        )
    return settings


def remember(settings: Settings) -> None:
    if settings.memory:
        write_json(settings.home / MEMORY_FILE, settings.memory)


def describe_settings(settings: Settings) -> list[str]:
    """Lines that say where the settings come from, since nothing on the command line may show it."""
    memory = _Memory(**settings.memory)
    kept = [
        f"{variable(key)}={','.join(value) if isinstance(value, list) else value}"
        for key, value in memory.variables.items()
        if variable(key) not in os.environ
    ]
    lines = [f"Settings from {settings.home / memory.file}"] if memory.file else []
    if kept:
        lines.append(f"Kept from the last build: {' '.join(kept)} (an empty value clears one)")
    return lines


def _file_of(settings: Settings) -> Path | None:
    file = settings.folder / SETTINGS_FILE
    return file if file.is_file() else None


def _given_variables(settings: Settings) -> dict[str, Any]:
    given = {key: value for key, value in settings.without_secrets().items() if os.environ.get(variable(key))}
    if "embedding_model" in given and (folder := settings.folder / given["embedding_model"]).is_dir():
        given["embedding_model"] = str(folder)
    return {key: value for key, value in given.items() if key in _KEPT}


def _recall(settings: Settings) -> _Memory:
    path = settings.home / MEMORY_FILE
    try:
        return _Memory(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return _recall_from_release(settings.home)
    except (TypeError, ValueError) as error:
        raise NameAtlasError(f"{path} is damaged: delete it, and build with the home's own settings") from error


def _recall_from_release(home: Path) -> _Memory:
    """Without a memory, the release still tells which sources were chosen."""
    release, defaults = current_or_copied(Archive(home)), Settings().without_secrets()
    built_with = release.parts[MAIN_PART].settings if release and MAIN_PART in release.parts else {}
    chosen = {key: value for key, value in built_with.items() if key in _CHOICE_OF_SOURCES and value != defaults[key]}
    return _Memory(None, chosen, {key: defaults[key] for key in chosen})


def _holds_unknown_lists(settings: Settings) -> bool:
    """Whether a home without a memory has a team's lists, which only a settings file can have named."""
    if (settings.home / MEMORY_FILE).exists() or not (release := current_or_copied(Archive(settings.home))):
        return False
    known = {source.table.name for source in catalogue(Settings())}
    return any(name.startswith("raw_") and name not in known for name in release.records)

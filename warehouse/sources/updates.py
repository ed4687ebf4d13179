"""Taking newer editions of sources: on request, on a schedule, or as they appear in the mirror."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.cache import Cache
from nameatlas.warehouse.sources.catalogue import catalogue, exclusion, find_source
from nameatlas.warehouse.sources.downloads import download, is_url
from nameatlas.warehouse.sources.mirror import adds_a_year, files_of, mirrored
from nameatlas.warehouse.sources.pins import editions, save_pins
from nameatlas.warehouse.sources.second_pass import one_download_at_a_time
from nameatlas.warehouse.sources.source import Edition, Source
from nameatlas.warehouse.steps.progress import warn


def refresh_unpinned(settings: Settings, only: str | None = None) -> list[str]:
    """Asks for the unpinned files of all sources, or `only` of one, and returns the ids of those that changed.

    A file that can't be had or read is logged, and the edition in use stays. With a mirror, nothing is asked.
    """
    sources = [] if settings.mirror else [source for source in _included(settings) if only in (None, source.id)]
    with one_download_at_a_time:
        return [source.id for source in sources if _refresh(source, settings.home)]


def _refresh(source: Source, home: Path) -> bool:
    cache, changed = Cache(source, home), False
    for listed in (edition for edition in editions(source, home) if not edition.pinned):
        held = cache.find(listed)
        try:
            changed |= cache.refresh(listed).sha256 != (held and held.sha256)
        except NameAtlasError as error:
            warn(f"{source.id} was not refreshed: {error}")
    return changed


def mirror_state(settings: Settings) -> dict[str, str]:
    """A signature of each source's files in the mirror, each team list and the corrections, by name, size and time."""
    local = {source.id: _local_paths(source, settings.mirror) for source in _included(settings)}
    if settings.overrides:
        local["the overrides"] = [settings.overrides]
    return {source_id: fingerprint(stats) for source_id, paths in local.items() if (stats := _stats(paths))}


def _included(settings: Settings) -> list[Source]:
    return [source for source in catalogue(settings) if not exclusion(source, settings)]


def _local_paths(source: Source, mirror: Path | None) -> list[Path]:
    if source.team:
        return [source.team.file]
    return files_of(source, mirror) if mirror else []


def _stats(paths: Iterable[Path]) -> list[tuple[str, int, int, int]]:
    stats = []
    for path in paths:
        with suppress(FileNotFoundError):
            stat = path.stat()
            stats.append((path.name, stat.st_size, stat.st_mtime_ns, stat.st_ino))
    return stats


def update(settings: Settings, source_id: str, origins: Sequence[str] = (), smaller: bool = False) -> list[Edition]:
    """Checks and pins the files at `origins` (paths or URLs), or else the mirror's, or else the publisher's.

    Returns the pins that changed. Nothing is pinned unless every file passes.
    """
    source = find_source(catalogue(settings), source_id)
    if not source.files:
        raise NameAtlasError(f"{source.id} has no pin: its file is read as it is at every build")
    known = editions(source, settings.home)
    if settings.mirror and origins:
        raise NameAtlasError(f"builds read {settings.mirror / source.id}: put the new file there, and name none here")
    cache = Cache(source, settings.home)
    if settings.mirror:
        pins = _from_mirror(cache, known, settings.mirror, smaller)
    else:
        pins = _from_origins(cache, known, origins, smaller)
    held = {(edition.file, edition.sha256) for edition in known if edition.pinned}
    if changed := [pin for pin in pins if (pin.file, pin.sha256) not in held]:
        save_pins(source, settings.home, pins)
    return changed


def _from_mirror(cache: Cache, known: Sequence[Edition], mirror: Path, smaller: bool) -> list[Edition]:
    if not (files := mirrored(cache.source, known, mirror)):
        raise NameAtlasError(f"{mirror / cache.source.id} holds no file of {cache.source.id}")
    return [_take(cache, str(file.path), file.path.name, file.known, smaller) for file in files]


def _from_origins(cache: Cache, known: Sequence[Edition], origins: Sequence[str], smaller: bool) -> list[Edition]:
    taken = {edition.file: edition for edition in known}
    wanted = [(origin, _file_for(cache.source, origin, known)) for origin in origins]
    for origin, name in wanted or [(edition.url, edition.file) for edition in known if edition.url]:
        replaced = taken.pop(known[0].file if len(known) == 1 else name, Edition(file=name))
        taken[name] = _take(cache, origin, name, cache.last_taken(replaced), smaller)
    return sorted(taken.values(), key=lambda edition: edition.file)


def _file_for(source: Source, origin: str, known: Sequence[Edition]) -> str:
    """The name to keep a new file under. In a source of several files, it says which one is replaced or added."""
    name = Path(unquote(urlsplit(origin).path) if is_url(origin) else origin).name
    if len(known) == 1:
        return name if Path(name).suffix else known[0].file
    if name not in (names := [edition.file for edition in known]) and not adds_a_year(source, name, known):
        raise NameAtlasError(
            f"{source.id} has several files: name {name} like the one it replaces, such as {names[-1]}"
        )
    return name


def _take(cache: Cache, origin: str, name: str, known: Edition, smaller: bool) -> Edition:
    with cache.incoming(name) as draft:
        if is_url(origin):
            download(origin, draft, f"{cache.source.id}/{name}")
        else:
            shutil.copyfile(origin, draft)
        edition = cache.checked(draft, known, origin, smaller).model_copy(update={"pinned": True})
        return cache.keep(draft, edition).known

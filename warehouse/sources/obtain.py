"""Finding a source's files: in the mirror where one is set, else in the cache, else at the publisher."""

from pathlib import Path

from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.cache import Cache
from nameatlas.warehouse.sources.catalogue import exclusion, require_included
from nameatlas.warehouse.sources.mirror import lacking, mirrored
from nameatlas.warehouse.sources.pins import editions
from nameatlas.warehouse.sources.readers.names_dataset import GIVEN_NAMES, packaged_file
from nameatlas.warehouse.sources.reading import LocalFile
from nameatlas.warehouse.sources.second_pass import downloaded
from nameatlas.warehouse.sources.source import Edition, Source


def obtain(source: Source, settings: Settings) -> list[LocalFile]:
    require_included(source, settings)
    if source.team:
        return [_own_file(source, source.team.file)]
    if source.reader == "names_dataset":
        return [_own_file(source, packaged_file(GIVEN_NAMES))]
    if settings.mirror is None:
        return downloaded(source, settings)
    known, cache = editions(source, settings.home), Cache(source, settings.home)
    if files := mirrored(source, known, settings.mirror):
        return files
    cached = [file for edition in known if (file := cache.find(edition))]
    if lacking(source, known, [file.known.file for file in cached]):
        raise MissingInputError("it is not in the mirror")
    return cached


def may_download(source: Source, settings: Settings) -> bool:
    if settings.mirror or not source.files or exclusion(source, settings):
        return False
    cache = Cache(source, settings.home)
    return settings.refresh or not all(map(cache.find, editions(source, settings.home)))


def _own_file(source: Source, path: Path) -> LocalFile:
    try:
        return LocalFile(path, file_sha256(path), Edition(file=path.name))
    except OSError as error:
        raise NameAtlasError(f"source {source.id}: can't read {path}: {error.strerror}") from error

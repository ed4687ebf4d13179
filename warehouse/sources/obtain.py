"""Finding a source's files."""

from nameatlas.warehouse.errors import ExcludedInputError, MissingInputError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import exclusion
from nameatlas.warehouse.sources.readers.names_dataset import GIVEN_NAMES, packaged_file
from nameatlas.warehouse.sources.reading import LocalFile
from nameatlas.warehouse.sources.source import Edition, Source


def obtain(source: Source, settings: Settings) -> list[LocalFile]:
    if reason := exclusion(source, settings):
        raise ExcludedInputError(reason)
    if source.reader == "names_dataset":
        path = packaged_file(GIVEN_NAMES)
        return [LocalFile(path, file_sha256(path), Edition(file=path.name))]
    if not settings.mirror or not (folder := settings.mirror / source.id).is_dir():
        raise MissingInputError("it is not in the mirror")
    known = {each.file: each for each in source.files}
    paths = [folder / name for name in known if (folder / name).is_file()] or sorted(folder.iterdir())
    return [LocalFile(path, file_sha256(path), known.get(path.name, Edition(file=path.name))) for path in paths]

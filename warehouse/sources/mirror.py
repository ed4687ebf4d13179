"""Choosing a source's files in a mirror: a folder of `<source>/<file>`."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.sources.readers.wgnd import SUFFIXES, detail
from nameatlas.warehouse.sources.reading import LocalFile
from nameatlas.warehouse.sources.source import Edition, Source


def files_of(source: Source, mirror: Path) -> list[Path]:
    """Later years may lie in `<source>_<year>`. Hidden files and a spreadsheet's lock files don't count."""
    paths = [*sorted(mirror.glob(f"{source.id}_[12][0-9][0-9][0-9]/*")), *sorted(mirror.glob(f"{source.id}/*"))]
    return [path for path in paths if path.is_file() and not path.name.startswith((".", "~$"))]


def mirrored(source: Source, known: Sequence[Edition], mirror: Path) -> list[LocalFile]:
    """Empty where the mirror lacks the source altogether."""
    if not mirror.is_dir():
        raise NameAtlasError(f"the mirror {mirror} is not a folder")
    present = files_of(source, mirror)
    chosen = _best_wgnd(present, known) if source.reader == "wgnd" else _listed_and_later(source, present, known)
    return [LocalFile(path, file_sha256(path), edition) for path, edition in chosen]


def _best_wgnd(present: list[Path], known: Sequence[Edition]) -> list[tuple[Path, Edition]]:
    """Any layout or extract may stand here, so only a pin on that very file says what to expect."""
    if not (candidates := [path for path in present if path.suffix in SUFFIXES]):
        return []
    path = max(candidates, key=detail)
    return [(path, next((each for each in known if each.pinned and each.file == path.name), Edition(file=path.name)))]


def _listed_and_later(source: Source, present: list[Path], known: Sequence[Edition]) -> list[tuple[Path, Edition]]:
    by_name = {unicodedata.normalize("NFC", path.name): path for path in present}
    if len(known) == 1 and known[0].file not in by_name:
        return [(path, known[0]) for path in _renamed_edition(source, present, known[0])]
    listed = [(by_name.pop(edition.file), edition) for edition in known if edition.file in by_name]
    if listed and (lost := lacking(source, known, [edition.file for _, edition in listed])):
        raise NameAtlasError(f"source {source.id}: {listed[0][0].parent} lacks {', '.join(lost)}")
    later = [(path, Edition(file=name)) for name, path in by_name.items() if adds_a_year(source, name, known)]
    return listed and listed + later


def _renamed_edition(source: Source, present: list[Path], known: Edition) -> list[Path]:
    """Publishers put the year in a file's name, so the next edition of a lone file is called something else."""
    alike = [path for path in present if path.suffix == Path(known.file).suffix]
    if len(alike) > 1:
        raise NameAtlasError(
            f"source {source.id}: {alike[0].parent} has several files: name the one to read {known.file}"
        )
    return alike


def lacking(source: Source, known: Sequence[Edition], present: Collection[str]) -> list[str]:
    """The known files that aren't present, apart from optional years after the last one that is."""
    lost = [edition.file for edition in known if edition.file not in present]
    if source.optional_from is None:
        return lost
    years = {edition.file: int(_covered(source, edition.file)["year"]) for edition in known}
    last_needed = max([source.optional_from - 1, *(years[file] for file in present)])
    return [file for file in lost if years[file] <= last_needed]


def adds_a_year(source: Source, name: str, known: Sequence[Edition]) -> bool:
    """Whether a file continues a source that comes as one file for each year. A second copy of a year doesn't."""
    covered = _covered(source, name)
    return len(known) > 1 and "year" in covered and all(covered != _covered(source, each.file) for each in known)


def _covered(source: Source, file: str) -> dict[str, str]:
    """The year and sex that a file's name gives."""
    match = re.search(f"(?:{source.layout.part})$", file)
    return match.groupdict() if match else {}

"""Choosing a source's files in a mirror: a folder of `<source>/<file>`."""

import re
from collections.abc import Sequence
from pathlib import Path

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.sources.readers.wgnd import SUFFIXES, detail
from nameatlas.warehouse.sources.reading import LocalFile
from nameatlas.warehouse.sources.source import Edition, Source


def files_in(folder: Path) -> list[Path]:
    """Without hidden files and the lock files of an open spreadsheet."""
    return sorted(path for path in folder.glob("*") if path.is_file() and not path.name.startswith((".", "~$")))


def mirrored(source: Source, known: Sequence[Edition], mirror: Path) -> list[LocalFile]:
    """Empty where the mirror lacks the source altogether."""
    if not mirror.is_dir():
        raise NameAtlasError(f"the mirror {mirror} is not a folder")
    present = files_in(mirror / source.id)
    chosen = _best_wgnd(present, known) if source.reader == "wgnd" else _listed_and_later(source, present, known)
    return [LocalFile(path, file_sha256(path), edition) for path, edition in chosen]


def _best_wgnd(present: list[Path], known: Sequence[Edition]) -> list[tuple[Path, Edition]]:
    """Any layout or extract may stand here, so only a pin on that very file says what to expect."""
    if not (candidates := [path for path in present if path.suffix in SUFFIXES]):
        return []
    path = max(candidates, key=detail)
    return [(path, next((each for each in known if each.pinned and each.file == path.name), Edition(file=path.name)))]


def _listed_and_later(source: Source, present: list[Path], known: Sequence[Edition]) -> list[tuple[Path, Edition]]:
    by_name = {path.name: path for path in present}
    if len(known) == 1 and known[0].file not in by_name:
        return [(path, known[0]) for path in _renamed_edition(source, present, known[0])]
    listed = [(by_name.pop(edition.file), edition) for edition in known if edition.file in by_name]
    if listed and (lost := [each.file for each in known if each not in (edition for _, edition in listed)]):
        raise NameAtlasError(f"source {source.id}: {present[0].parent} lacks {', '.join(lost)}")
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


def adds_a_year(source: Source, name: str, known: Sequence[Edition]) -> bool:
    """Whether a file continues a source that comes as one file for each year. A second copy of a year doesn't."""

    def covered(file: str) -> dict[str, str]:
        match = re.search(f"(?:{source.layout.part})$", file)
        return match.groupdict() if match else {}

    return len(known) > 1 and "year" in covered(name) and all(covered(name) != covered(each.file) for each in known)

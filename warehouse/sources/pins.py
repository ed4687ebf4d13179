"""The editions that a source is held to: the user's own, kept in the home folder, or else the catalogue's."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.files import write_json
from nameatlas.warehouse.sources.source import Edition, Source

_EDITIONS = TypeAdapter(tuple[Edition, ...])


def pin_file(source: Source, home: Path) -> Path:
    return home / "pins" / f"{source.id}.json"


def editions(source: Source, home: Path) -> tuple[Edition, ...]:
    try:
        return _EDITIONS.validate_json(pin_file(source, home).read_bytes())
    except FileNotFoundError:
        return source.files
    except ValidationError as error:
        raise NameAtlasError(f"{pin_file(source, home)} is damaged: delete it to use the catalogue's pins") from error


def save_pins(source: Source, home: Path, pinned: Sequence[Edition]) -> None:
    write_json(pin_file(source, home), [edition.model_dump() for edition in pinned])

"""The sources that a build knows, and which of them the settings leave out."""

import csv
import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from nameatlas.warehouse.errors import ExcludedInputError, NameAtlasError
from nameatlas.warehouse.settings import SETTINGS_FILE, Settings
from nameatlas.warehouse.sources.source import Edition, Source, TeamList


def catalogue(settings: Settings) -> list[Source]:
    """The built-in sources, then the team's own lists."""
    sources = [*_built_in(), *(_team_source(*each, settings.folder) for each in settings.sources.items())]
    for source_id in (*settings.exclude, *settings.include):
        find_source(sources, source_id)
    return sources


def find_source(sources: Sequence[Source], source_id: str) -> Source:
    by_id = {source.id: source for source in sources}
    if source_id not in by_id:
        close = get_close_matches(source_id.lower(), by_id, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the sources are {', '.join(by_id)}"
        raise NameAtlasError(f"there is no source {source_id!r}: {hint}")
    return by_id[source_id]


def exclusion(source: Source, settings: Settings) -> str | None:
    """Why the settings leave the source out, if they do."""
    if source.id in settings.exclude:
        return "the settings exclude it"
    if settings.licences == "permissive" and source.terms != "permissive":
        return f"its terms are {source.terms}, and the licence preset is permissive"
    if source.terms == "non-commercial" and source.id not in settings.include:
        return f"it is for non-commercial use only: add it with NAMEATLAS_INCLUDE={source.id}"
    return None


def require_included(source: Source, settings: Settings) -> None:
    if reason := exclusion(source, settings):
        raise ExcludedInputError(reason)


def _team_source(source_id: str, entry: Any, folder: Path) -> Source:
    where = f"[sources.{source_id}] in {SETTINGS_FILE}"
    if not re.fullmatch(r"[a-z][a-z0-9_]*", source_id) or source_id in {source.id for source in _built_in()}:
        raise NameAtlasError(f"{where}: choose an id of a-z, 0-9 and _ that no built-in source has")
    try:
        team = TeamList.model_validate(entry)
    except ValidationError as error:
        faults = "; ".join(": ".join([*map(str, fault["loc"]), fault["msg"]]) for fault in error.errors())
        raise NameAtlasError(f"{where}: {faults}. Its keys are: {', '.join(TeamList.model_fields)}") from error
    return Source(
        id=source_id,
        about=f"The team's own list, {team.file.name}.",
        publisher=team.publisher,
        licence=team.licence,
        country=team.country and team.country.upper(),
        kind=team.kind or "label",
        suppression_floor=team.suppression_floor,
        team=team.model_copy(update={"file": folder / team.file.expanduser()}),
    )


@cache
def _built_in() -> tuple[Source, ...]:
    # Named by suffix to stay out of the code version: each step watches its own entry, so one edit re-reads one source.
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    files: dict[str, list[Edition]] = {source_id: [] for source_id in entries}
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as listing:
        for row in csv.DictReader(listing, delimiter="\t"):
            files[row.pop("source")].append(Edition.model_validate({key: cell for key, cell in row.items() if cell}))
    return tuple(Source(id=source_id, files=tuple(files[source_id]), **entry) for source_id, entry in entries.items())

"""The sources that a build knows, and which of them the settings leave out."""

import csv
import tomllib
from functools import cache
from pathlib import Path

from nameatlas.warehouse.errors import ExcludedInputError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.source import Edition, Source


def catalogue(settings: Settings) -> list[Source]:
    return list(_built_in())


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


@cache
def _built_in() -> tuple[Source, ...]:
    # Named by suffix to stay out of the code version: each step watches its own entry, so one edit re-reads one source.
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    files: dict[str, list[Edition]] = {source_id: [] for source_id in entries}
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as listing:
        for row in csv.DictReader(listing, delimiter="\t"):
            files[row.pop("source")].append(Edition.model_validate({key: cell for key, cell in row.items() if cell}))
    return tuple(Source(id=source_id, files=tuple(files[source_id]), **entry) for source_id, entry in entries.items())

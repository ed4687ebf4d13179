"""Which outputs go into a release: those of the parts just built, and the current release's for the rest."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.manifest import Manifest, ReleasedPart, merged_records
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Record, Store
from nameatlas.warehouse.steps.work import METRICS_FILE
from nameatlas.warehouse.tables.reports import MODEL_METRICS, QUALITY_RESULTS

# A release is passed around, so it keeps the settings that shape its rows and none that describe a machine.
RECORDED_SETTINGS = (
    "exclude",
    "include",
    "licences",
    "full",
    "seed",
    "grid_names",
    "feature_names",
    "embedding_engine",
    "embedding_model",
)
RECORDED_METADATA = ("dagster/row_count", "sha256")
MAIN_PART = "predictions"


@dataclass(frozen=True)
class Part:
    """What a release needs to know of one part of the graph."""

    tables: list[Table]  # those it publishes
    upstream: dict[str, list[str]]  # the inputs of its steps, and of every step upstream of them


@dataclass
class Selection:
    parts: dict[str, ReleasedPart] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def summaries(self) -> dict[str, pl.DataFrame]:
        """The tables about the parts, by name."""
        rows = {MODEL_METRICS: self.metric_rows(), QUALITY_RESULTS: self.quality_rows()}
        return {table.name: pl.DataFrame(each, schema=table.schema) for table, each in rows.items()}

    def metric_rows(self) -> list[dict[str, Any]]:
        by_step = {name: rows for part in reversed(self.parts.values()) for name, rows in part.metrics.items()}
        return [row for name in sorted(by_step) for row in by_step[name]]

    def quality_rows(self) -> list[dict[str, Any]]:
        return [
            {"table_name": name, **vars(finding)}
            for name, record in sorted(merged_records(self.parts).items())
            for findings in record.findings.values()
            for finding in findings
        ]


class _NotReadyError(NameAtlasError):
    """A part's outputs are incomplete or don't belong together, though none failed a check."""


def select(
    settings: Settings, parts: Mapping[str, Part], current: Manifest | None, is_excluded: Callable[[str], bool]
) -> Selection:
    """`settings.parts` must be ready. Where it names none, as in a release launched alone, all that are go in."""
    selection = Selection()
    for name, part in parts.items():
        released = current.parts.get(name) if current else None
        built = _built(name, part, settings, is_excluded, selection.notes)
        if chosen := _choose(name, built, released, is_excluded, selection.notes):
            selection.parts[name] = chosen
    if not selection.parts:
        raise NameAtlasError(f"there is nothing to publish: {'; '.join(selection.notes) or 'run `nameatlas build`'}")
    return selection


def parts_held(manifest: Manifest) -> list[str]:
    """A part that was left out is in the manifest too, to say why, but has no table or figure of its own."""
    shared = manifest.parts[MAIN_PART].metrics if MAIN_PART in manifest.parts else {}
    return [name for name, part in manifest.parts.items() if part.tables or part.metrics.keys() - shared.keys()]


def _built(
    name: str, part: Part, settings: Settings, is_excluded: Callable[[str], bool], notes: list[str]
) -> ReleasedPart | None:
    if settings.parts and name not in settings.parts:
        return None
    store = Store(settings.home)
    records = {step: record for step in part.upstream if (record := store.record(step))}
    for record in records.values():
        record.require_passed()
    try:
        _require_coherent(part, records, is_excluded)
    except _NotReadyError as error:
        # Going on with the released predictions would look like publishing the change that they lack.
        if settings.parts or (name == MAIN_PART and MAIN_PART in records):
            raise
        notes.append(f"the {name} are not ready: {error}")
        return None
    if name == MAIN_PART and (reason := records[MAIN_PART].absent):
        raise NameAtlasError(f"there are no predictions to publish: {reason}")
    return ReleasedPart(
        tables=[table.name for table in part.tables if not records[table.name].absent],
        records={step: _for_manifest(record) for step, record in records.items()},
        metrics={step: _metrics(store, record) for step, record in records.items() if METRICS_FILE in record.files},
        settings={key: value for key, value in settings.without_secrets().items() if key in RECORDED_SETTINGS},
    )


def _require_coherent(part: Part, records: dict[str, Record], is_excluded: Callable[[str], bool]) -> None:
    """Another build with other inputs may have overtaken this one, or a step may have been launched alone."""
    if unbuilt := [step for step in part.upstream if step not in records]:
        raise _NotReadyError(f"{unbuilt[0]} has not been built: run `nameatlas build`")
    if excluded := _excluded(records.values(), is_excluded):
        raise _NotReadyError(f"{excluded[0]} was read, but the settings now exclude it: run `nameatlas build`")
    for step, record in records.items():
        inputs = {name: records[name].digest for name in part.upstream[step]}
        if not record.absent and record.inputs != inputs:
            changed = min(name for name, _ in record.inputs.items() ^ inputs.items())
            raise _NotReadyError(f"{changed} has changed since {step} was built from it: run `nameatlas build`")


def _choose(
    name: str,
    built: ReleasedPart | None,
    released: ReleasedPart | None,
    is_excluded: Callable[[str], bool],
    notes: list[str],
) -> ReleasedPart | None:
    if not released:
        return built
    lost = _lost_inputs(built, released) if built else []
    if built and not lost:
        return replace(built, built_for=released.built_for) if built.content == released.content else built
    if lost:
        if name == MAIN_PART:
            raise NameAtlasError(lost[0])
        notes.append(f"the {name} were not replaced, because {lost[0]}")
    if excluded := _excluded(released.records.values(), is_excluded):
        problem = f"the released {name} derive from {excluded[0]}, which the settings now exclude"
        if name == MAIN_PART:
            raise NameAtlasError(f"{problem}: run `nameatlas build {name}`")
        notes.append(f"{problem}, so they are left out until `nameatlas build {name}`")
        return built
    return released


def _lost_inputs(built: ReleasedPart, released: ReleasedPart) -> list[str]:
    missing = [(name, each.absent) for name, each in built.records.items() if each.absent and not each.excluded]
    return [problem for name, why in missing if (problem := lost_input(released.records, name, why))]


def lost_input(released: Mapping[str, Record], step: str, why_missing: str) -> str | None:
    """The problem, if the `released` records have this missing step. An input leaves a release only by exclusion."""
    if step not in released or released[step].absent:
        return None
    problem = f"{step} is in the current release but is missing now: {why_missing}"
    if not step.startswith("raw_"):
        return problem
    return f"{problem}. Restore it, or leave it out with NAMEATLAS_EXCLUDE={step.removeprefix('raw_')}"


def _excluded(records: Collection[Record], is_excluded: Callable[[str], bool]) -> list[str]:
    return [record.name for record in records if not record.absent and is_excluded(record.name)]


def _for_manifest(record: Record) -> Record:
    return replace(record, metadata={key: value for key, value in record.metadata.items() if key in RECORDED_METADATA})


def _metrics(store: Store, record: Record) -> list[dict[str, Any]]:
    store.require_intact(record)
    return pl.read_parquet(store.folder(record) / METRICS_FILE, glob=False).to_dicts()

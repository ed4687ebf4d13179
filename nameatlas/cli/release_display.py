"""A release in words, for the commands that build and manage them."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable

from rich.console import Console

from nameatlas.warehouse.releases.archive import EXPORT, REPORT, Archive
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.settings import PARTS, Settings
from nameatlas.warehouse.steps.store import Record, describe
from nameatlas.warehouse.tables.features import EMBEDDING_MODEL

SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"


def plain_console(stderr: bool = False) -> Console:
    """Names and paths are printed as they are: never read as markup, and never broken across lines."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def show_release(console: Console, settings: Settings, manifest: Manifest) -> None:
    held = ", held by a rollback" if Archive(settings.home).state().held else ""
    console.print(f"Release {manifest.id}, made {manifest.created_at}{held}", style="bold")
    console.print(_wrapped("content id", manifest.content_id))
    for label, path in {
        "database": settings.release,
        "parquet": settings.home / EXPORT,
        "report": settings.home / REPORT,
    }.items():
        if path.exists():
            console.print(f"  {label:<13}{path}")
    for name, part in manifest.parts.items():
        tables = [
            f"{table} ({part.records[table].row_count:,})" for table in part.tables if not table.startswith("_na_")
        ]
        console.print(_wrapped(name, ", ".join(tables) or "no tables"))
    records = manifest.records.values()
    console.print(_wrapped("sources", _source_counts(records)))
    findings = [(record, each) for record in records for found in record.findings.values() for each in found]
    console.print(_wrapped("checks", f"{sum(each.success for _, each in findings):,} of {len(findings):,} passed"))
    for record, finding in findings:
        if not finding.success:
            console.print(f"Warning from {record.name}: {describe([finding])}", style="yellow")
    show_missing(console, records)


def _source_counts(records: Iterable[Record]) -> str:
    sources = [record for record in records if record.name.startswith("raw_")]
    loaded, excluded = sum(not each.absent for each in sources), sum(each.excluded for each in sources)
    return f"{loaded} loaded, {len(sources) - loaded - excluded} missing, {excluded} excluded"


def show_missing(console: Console, records: Iterable[Record]) -> None:
    by_reason = defaultdict(list)
    for record in records:
        if record.absent and not record.excluded:
            by_reason[record.absent].append(record.name.removeprefix("raw_"))
    if by_reason:
        console.print("Missing, and left out:", style="yellow")
    for reason, names in by_reason.items():
        console.print(f"  {', '.join(names)}: {reason}")


def show_next_steps(console: Console, settings: Settings, manifest: Manifest) -> None:
    suggestions = {}
    if "predictions" in manifest.tables:
        suggestions["nameatlas lookup Andrea --country IT"] = "one name"
        suggestions["nameatlas predict people.csv --name author"] = "a table of your own"
    missing = [name for name, record in manifest.records.items() if record.absent and not record.excluded]
    if EMBEDDING_MODEL.name in missing and settings.embedding_model != SMALL_MODEL:
        engine = "" if settings.embedding_engine == "onnx" else "NAMEATLAS_EMBEDDING_ENGINE=onnx "
        suggestions[f"{engine}NAMEATLAS_EMBEDDING_MODEL={SMALL_MODEL} nameatlas build features"] = "with a small model"
    if any(name.startswith("raw_") for name in missing):
        suggestions["nameatlas sources"] = "what is missing; NAMEATLAS_MIRROR can supply it"
    suggestions |= {f"nameatlas build {part}": "not built yet" for part in PARTS if part not in manifest.parts}
    suggestions |= {"nameatlas app": "maps and the ranker", "nameatlas ui": "the graph, its checks and this run"}
    console.print("Try next:", style="bold")
    for command, meaning in suggestions.items():
        console.print(f"  {command:<44} # {meaning}")


def _wrapped(label: str, text: str) -> str:
    return textwrap.fill(text, 110, initial_indent=f"  {label:<13}", subsequent_indent=" " * 15)

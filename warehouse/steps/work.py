"""What a running step sees: its settings, its inputs as they were when it started, and a folder to fill."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from nameatlas.warehouse.schema import Artifact, Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Record, Store
from nameatlas.warehouse.tables.reports import MODEL_METRICS

METRICS_FILE = "metrics.parquet"


@dataclass
class Work:
    settings: Settings
    output: Artifact
    out: Path
    inputs: dict[str, Record]
    log: Callable[[str], None]
    # Shown in the Dagster UI. Values are JSON; a string under a key that ends in `_md` is Markdown.
    metadata: dict[str, Any] = field(default_factory=dict)
    watched: Any = None  # what the step's `watch` returned
    private: bool = False  # whether checks must leave out the offending rows

    def has(self, artifact: Artifact) -> bool:
        return artifact.name in self.inputs and not self.inputs[artifact.name].absent

    def folder(self, artifact: Artifact) -> Path:
        """The folder of an input, or of the step's own output."""
        if artifact.name == self.output.name:
            return self.out
        return Store(self.settings.home).folder(self.inputs[artifact.name])

    def path(self, table: Table) -> Path:
        return self.folder(table) / f"{table.name}.parquet"

    def scan(self, table: Table) -> pl.LazyFrame:
        """An optional input that is absent reads as an empty table."""
        if table.name != self.output.name and not self.has(table):
            return pl.LazyFrame(schema=table.schema)
        return pl.scan_parquet(self.path(table), glob=False)

    def save_metrics(self, metrics: pl.DataFrame) -> None:
        """Rows for `model_metrics`, kept beside the model that they describe."""
        MODEL_METRICS.conform(metrics).sink_parquet(self.out / METRICS_FILE)
        self.metadata["metrics_md"] = markdown_table(metrics.head(40))

    def metrics(self) -> pl.DataFrame:
        return pl.read_parquet(self.out / METRICS_FILE, glob=False)


def markdown_table(frame: pl.DataFrame) -> str:
    """Cells are code spans, so that a name from a source can't become a link or an image."""

    def cell(value: Any) -> str:
        text = f"{value:.4g}" if isinstance(value, float) else str(value)[:200]
        return "" if value is None else f"` {' '.join(text.replace('`', '´').replace('|', '¦').split())} `"

    rows = [frame.columns, ["---"] * frame.width, *([cell(value) for value in row] for row in frame.iter_rows())]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)

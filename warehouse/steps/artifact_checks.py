"""What is expected of every output that isn't a table."""

import polars as pl

from nameatlas.warehouse.steps.store import Finding
from nameatlas.warehouse.steps.work import METRICS_FILE, Work


def saved_files(work: Work) -> list[Finding]:
    """Files were saved, none is empty, and any metrics are finite."""
    sizes = {path.name: path.stat().st_size for path in work.out.rglob("*") if path.is_file()}
    whole = bool(sizes) and all(sizes.values())
    findings = [Finding("files, none of them empty", whole, None if whole else f"found the sizes {sizes}")]
    if METRICS_FILE in sizes:
        broken = work.metrics().filter(~pl.col("value").is_finite().fill_null(False))
        findings.append(
            Finding("finite metrics", broken.is_empty(), str(broken.head(3).rows()) if len(broken) else None)
        )
    return findings

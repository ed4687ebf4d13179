"""What the Dagster UI shows of a step: columns, lineage, previews and check results."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg
import polars as pl

from nameatlas.assets.keys import asset_key
from nameatlas.assets.lineage import Origin
from nameatlas.warehouse.schema import Artifact, Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Finding, Record, Store, describe
from nameatlas.warehouse.steps.work import markdown_table

DIGEST = "digest"
LEFT_OUT = "left_out"


def declared_metadata(output: Artifact, origins: Mapping[str, Sequence[Origin]], settings: Settings) -> dict[str, Any]:
    if not isinstance(output, Table):
        return {}
    columns = [
        dg.TableColumn(column.name, str(column.dtype), column.meaning, dg.TableColumnConstraints(column.nullable))
        for column in output.columns
    ]
    schema = {"dagster/column_schema": dg.TableSchema(columns)}
    if not any(origins.values()):
        return schema
    dependencies = {
        name: [dg.TableColumnDep(asset_key(table, settings), column) for table, column in found]
        for name, found in origins.items()
        if found
    }
    # Only Dagster+ draws the first.
    return schema | {
        "dagster/column_lineage": dg.TableColumnLineage(dependencies),
        "column lineage": dg.MetadataValue.md(_lineage_table(origins)),
    }


def _lineage_table(origins: Mapping[str, Sequence[Origin]]) -> str:
    rows = [f"| `{name}` | {_in_words(found)} |" for name, found in origins.items()]
    return "\n".join(["| column | comes from |", "| --- | --- |", *rows])


def _in_words(origins: Sequence[Origin]) -> str:
    tables = defaultdict(list)
    for table, column in origins:
        tables[column].append(f"`{table}`")
    return "; ".join(f"`{column}` of {', '.join(names)}" for column, names in tables.items()) or "made by this step"


def built_metadata(record: Record, store: Store, reused: bool) -> dict[str, Any]:
    if record.absent:
        return {LEFT_OUT: record.absent, "missing": not record.excluded, DIGEST: record.digest}
    shown = {
        key.removesuffix("_md"): dg.MetadataValue.md(value) if key.endswith("_md") else value
        for key, value in record.metadata.items()
    }
    return shown | {"path": dg.MetadataValue.path(store.folder(record)), "reused": reused, DIGEST: record.digest}


def check_outcome(findings: Sequence[Finding]) -> dict[str, Any]:
    """The fields of a check's result."""
    failed = [finding for finding in findings if not finding.success]
    blocking = [finding for finding in failed if finding.blocks]
    return {
        "passed": not failed,
        "severity": dg.AssetCheckSeverity.ERROR if blocking else dg.AssetCheckSeverity.WARN,
        "description": describe(blocking or failed) or None,
        "metadata": {"findings": dg.MetadataValue.md(markdown_table(pl.DataFrame(findings)))},
    }

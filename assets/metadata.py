"""What the Dagster UI shows of a step: columns, lineage, previews and check results."""

from collections.abc import Sequence
from typing import Any

import dagster as dg
import polars as pl

from nameatlas.warehouse.schema import Artifact, Column, Table
from nameatlas.warehouse.steps.store import Finding, Record, Store, describe
from nameatlas.warehouse.steps.work import markdown_table

DIGEST = "digest"


def declared_metadata(output: Artifact, inputs: Sequence[Artifact]) -> dict[str, Any]:
    if not isinstance(output, Table):
        return {}
    columns = [
        dg.TableColumn(column.name, str(column.dtype), column.meaning, dg.TableColumnConstraints(column.nullable))
        for column in output.columns
    ]
    return {
        "dagster/column_schema": dg.TableSchema(columns),
        "dagster/column_lineage": dg.TableColumnLineage(
            {column.name: deps for column in output.columns if (deps := _upstream_columns(column, inputs))}
        ),
    }


def _upstream_columns(column: Column, inputs: Sequence[Artifact]) -> list[dg.TableColumnDep]:
    """A column that several tables share may name origins that this step lacks. It then comes from its namesakes."""
    return _matching(set(column.derived_from), inputs) or _matching({f"*.{column.name}"}, inputs)


def _matching(wanted: set[str], inputs: Sequence[Artifact]) -> list[dg.TableColumnDep]:
    """`*.name` stands for that column of every input that has it."""
    return [
        dg.TableColumnDep(table.name, name)
        for table in inputs
        if isinstance(table, Table)
        for name in table.schema
        if wanted & {f"{table.name}.{name}", f"*.{name}"}
    ]


def built_metadata(record: Record, store: Store, reused: bool) -> dict[str, Any]:
    if record.absent:
        return {"left_out": record.absent, "missing": not record.excluded, DIGEST: record.digest}
    shown = {
        key.removesuffix("_md"): dg.MetadataValue.md(value) if key.endswith("_md") else value
        for key, value in record.metadata.items()
    }
    return shown | {"path": dg.MetadataValue.path(store.folder(record)), "reused": reused, DIGEST: record.digest}


def check_result(name: str, findings: Sequence[Finding]) -> dg.AssetCheckResult:
    failed = [finding for finding in findings if not finding.success]
    blocks = any(finding.blocks for finding in failed)
    return dg.AssetCheckResult(
        check_name=name,
        passed=not failed,
        severity=dg.AssetCheckSeverity.ERROR if blocks else dg.AssetCheckSeverity.WARN,
        description=describe([finding for finding in failed if finding.blocks] or failed) or None,
        metadata={"findings": dg.MetadataValue.md(markdown_table(pl.DataFrame(findings)))},
    )

"""The Great Expectations suite that a table's declaration implies.

Great Expectations reads only pandas, which is slow and large at 20 million rows. So one pass over every row keeps
those that decide the outcome (see `deciding_rows`), and the suite judges these. Only an expectation that fails is then
run on the whole table, to count its offenders.
"""

import json
import sys
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any, cast

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.steps.deciding_rows import batches, deciding_rows
from nameatlas.warehouse.steps.store import Finding
from nameatlas.warehouse.steps.work import Work

EXAMPLES = 3
_KEY = "_key"
_one_validation_at_a_time = threading.Lock()  # they share an engine, which holds one batch


def declared_expectations(work: Work) -> list[Finding]:
    """Great Expectations: the declared columns, key, ranges and row floor."""
    table = cast(Table, work.output)
    return validate(table, work.scan(table), show_rows=not work.private)


def validate(table: Table, rows: pl.LazyFrame, show_rows: bool = True) -> list[Finding]:
    columns = _columns_finding(table, rows.collect_schema())
    if not columns.success:
        return [columns]
    sample = deciding_rows(table, rows)
    frame = _to_pandas(table, sample.rows)
    findings = [columns, _row_floor_finding(table, sample.row_count)]
    for expectation in suite(table):
        if _result(frame, expectation).success:
            findings.append(Finding(expectation.description, True))
        else:
            suspects = [sample.rows] if expectation.column == _KEY else batches(rows)
            detail = _offenders(table, expectation, suspects) if show_rows else None
            findings.append(Finding(expectation.description, False, detail))
    return findings


def suite(table: Table) -> list[Any]:
    """The expectations on rows. Each one's description completes the word "expected"."""
    from great_expectations import expectations as gx

    expected = [expectation for column in table.columns for expectation in _column_expectations(column)]
    if table.key:
        expected.append(gx.ExpectColumnValuesToBeUnique(column=_KEY, description=f"unique {', '.join(table.key)}"))
    return expected


def _column_expectations(column: Column) -> Iterator[Any]:
    from great_expectations import expectations as gx

    def about(text: str) -> dict[str, Any]:
        return {"column": column.name, "description": f"{column.name} {text}"}

    if not column.nullable:
        yield gx.ExpectColumnValuesToNotBeNull(**about("never NULL"))
    if column.between or column.dtype.is_float():
        low, high = column.between or (None, None)
        bounds = [f"{word} {bound}" for word, bound in (("at least", low), ("at most", high)) if bound is not None]
        yield gx.ExpectColumnValuesToBeBetween(
            min_value=-sys.float_info.max if low is None else low,
            max_value=sys.float_info.max if high is None else high,
            **about(" and ".join(bounds) or "finite"),
        )
    if column.values:
        yield gx.ExpectColumnValuesToBeInSet(
            value_set=list(column.values), **about(f"one of {', '.join(column.values)}")
        )
    if column.pattern:
        yield gx.ExpectColumnValuesToMatchRegex(regex=column.pattern, **about(f"like {column.pattern}"))


def _columns_finding(table: Table, found: pl.Schema) -> Finding:
    declared = table.schema
    matches = list(found) == list(declared) and all(found[name] == dtype for name, dtype in declared.items())
    detail = None if matches else f"found {dict(found)}, declared {declared}"
    return Finding("the declared columns and types", matches, detail)


def _row_floor_finding(table: Table, row_count: int) -> Finding:
    import pandas as pd
    from great_expectations.expectations import ExpectTableRowCountToBeBetween

    floor = ExpectTableRowCountToBeBetween(min_value=table.min_rows)
    # Great Expectations hashes every row that it is given, and those past the floor decide nothing.
    success = _result(pd.DataFrame(index=range(min(row_count, table.min_rows))), floor).success
    return Finding(f"a row count of at least {table.min_rows:,}", success, f"found {row_count:,}")


def _offenders(table: Table, expectation: Any, frames: Any) -> str:
    count, examples = 0, []
    for frame in frames:
        result = _result(_to_pandas(table, frame), expectation).result
        count += result["unexpected_count"]
        examples += frame[result.get("partial_unexpected_index_list") or []].to_dicts()
    shown = "; ".join(json.dumps(row, ensure_ascii=False, default=str)[:300] for row in examples[:EXAMPLES])
    return f"offending rows: {count:,}, such as {shown}"


def _to_pandas(table: Table, frame: pl.DataFrame) -> Any:
    # pandas takes NaN for NULL, and NULLs in a key for all different. DuckDB's GROUP BY does neither.
    frame = frame.with_columns(pl.selectors.float().cast(pl.Float64).fill_nan(float("inf")))
    if table.key:
        frame = frame.with_columns(pl.struct(table.key).struct.json_encode().alias(_KEY))
    return frame.to_pandas()


def _result(frame: Any, expectation: Any) -> Any:
    summary = {"result_format": "SUMMARY", "partial_unexpected_count": EXAMPLES}
    with _one_validation_at_a_time:
        result = _batch_definition().get_batch({"dataframe": frame}).validate(expectation, result_format=summary)
    if not result.result:
        raise RuntimeError(f"Great Expectations could not check {expectation.description}: {result.exception_info}")
    return result


@cache
def _batch_definition() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    return (
        context.data_sources.add_pandas("store")
        .add_dataframe_asset("table")
        .add_batch_definition_whole_dataframe("rows")
    )

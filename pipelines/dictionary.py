"""The data dictionary, from the tables' declarations: `python -m nameatlas.pipelines.dictionary > docs/tables.md`."""

from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.tables.reports import MODEL_METRICS, QUALITY_RESULTS, RELEASE_MANIFEST

_INTRODUCTION = """# Tables

What `nameatlas.duckdb` holds. [SQL recipes](recipes.md) shows it in use. Objects that start with `_na_` are private.

This page is generated: `python -m nameatlas.pipelines.dictionary > docs/tables.md`.
"""


def dictionary() -> str:
    steps = graph(Settings())
    sections = {f"From `nameatlas build {part}`": steps.published(part) for part in steps.parts}
    sections["In every release"] = [MODEL_METRICS, QUALITY_RESULTS, RELEASE_MANIFEST]
    lines = [_INTRODUCTION]
    for title, tables in sections.items():
        if public := [table for table in tables if not table.name.startswith("_")]:
            lines += [f"## {title}\n", *map(_describe, public)]
    return "\n".join(lines)


def _describe(table: Table) -> str:
    key = f" One row for each {', '.join(f'`{column}`' for column in table.key)}." if table.key else ""
    header = f"### `{table.name}`\n\n{table.description}{key}\n\n| Column | Type | Meaning |\n|---|---|---|\n"
    return header + "".join(map(_row, table.columns))


def _row(column: Column) -> str:
    values = f" One of {', '.join(f'`{value}`' for value in column.values)}." if column.values else ""
    return f"| `{column.name}` | {column.dtype}{', or NULL' if column.nullable else ''} | {column.meaning}{values} |\n"


if __name__ == "__main__":
    print(dictionary(), end="")

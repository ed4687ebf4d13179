"""Where each column comes from, among the tables that the UI shows."""

from collections.abc import Sequence

from nameatlas.assets.graph import Graph
from nameatlas.assets.step import Step, is_asset
from nameatlas.warehouse.schema import Artifact, Column, Table

Origin = tuple[str, str]  # a table and its column, or a model and ""


def column_origins(step: Step, graph: Graph) -> dict[str, list[Origin]]:
    columns = step.output.columns if isinstance(step.output, Table) else ()
    return {column.name: list(dict.fromkeys(_shown_origins(column, step, graph))) for column in columns}


def _shown_origins(column: Column, step: Step, graph: Graph) -> list[Origin]:
    """A step inside an asset, such as a shard, is traced through to its own origins."""
    origins = []
    for name, origin in direct_origins(column, step.upstream):
        upstream = graph.steps[name]
        if is_asset(name):
            origins.append((name, origin))
        elif isinstance(upstream.output, Table):
            origins += column_origins(upstream, graph)[origin]
    return origins


def direct_origins(column: Column, inputs: Sequence[Artifact]) -> list[Origin]:
    """A column that several tables share may name origins that this step lacks. It then comes from its namesakes."""
    return _matching(set(column.derived_from), inputs) or _matching({f"*.{column.name}"}, inputs)


def _matching(wanted: set[str], inputs: Sequence[Artifact]) -> list[Origin]:
    """`*.name` stands for that column of every input that has it."""
    return [
        (table.name, name)
        for table in inputs
        if isinstance(table, Table)
        for name in table.schema
        if wanted & {f"{table.name}.{name}", f"*.{name}"}
    ]

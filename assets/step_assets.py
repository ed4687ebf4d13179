"""Steps as Dagster assets. Each step is an op, so that workers share them out, but an asset may hold several."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg

from nameatlas.assets.catch_up import catch_up
from nameatlas.assets.graph import Graph
from nameatlas.assets.keys import asset_key, op_name
from nameatlas.assets.lineage import column_origins
from nameatlas.assets.metadata import built_metadata, declared_metadata
from nameatlas.assets.reporting import check_specs, require_passed, results
from nameatlas.assets.runs import explained
from nameatlas.assets.step import Step
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store


def step_assets(graph: Graph, settings: Settings) -> list[dg.AssetsDefinition]:
    return [_asset(steps, graph, settings) for steps in graph.assets.values()]


def asset_spec(steps: Sequence[Step], upstream: Sequence[str], graph: Graph, settings: Settings) -> dg.AssetSpec:
    """The last of the steps gives the asset its name."""
    last = steps[-1]
    return dg.AssetSpec(
        asset_key(last.output.name, settings),
        description=last.output.description,
        group_name=last.group,
        deps=[asset_key(name, settings) for name in upstream],
        metadata=declared_metadata(last.output, column_origins(last, graph), settings),
        kinds=set(last.kinds or ["parquet"]),
        code_version=fingerprint([step.code_version for step in steps]),
    )


def _asset(steps: Sequence[Step], graph: Graph, settings: Settings) -> dg.AssetsDefinition:
    *inner, last = steps
    name, own = last.output.name, {step.output.name for step in steps}
    upstream = list(dict.fromkeys(each.name for step in steps for each in step.upstream if each.name not in own))
    checks = {spec.get_python_identifier(): spec for spec in check_specs(last, settings)}
    node: Any = _op(last, list(checks), graph, settings)
    if inner:
        node = _nested(steps, [*(_op(step, [], graph, settings) for step in inner), node], settings)
    return dg.AssetsDefinition(
        node_def=node,
        specs=[asset_spec(steps, upstream, graph, settings)],
        keys_by_input_name={_input(each): asset_key(each, settings) for each in upstream},
        keys_by_output_name={op_name(name, settings): asset_key(name, settings)},
        check_specs_by_output_name=checks,
    )


def _op(step: Step, check_outputs: list[str], graph: Graph, settings: Settings) -> dg.OpDefinition:
    name, inputs = step.output.name, [each.name for each in step.upstream]
    output = op_name(name, settings)

    @dg.op(
        name=output,
        description=step.output.description,
        ins={_input(each): dg.In(dg.Nothing) for each in inputs},
        out={each: dg.Out(dg.Nothing) for each in (output, *check_outputs)},
        required_resource_keys={"nameatlas"},
    )
    def run(context: dg.OpExecutionContext) -> Iterator[Any]:
        settings = context.resources.nameatlas
        with explained(context):
            yield from catch_up(context, graph, inputs)
            record, reused = step.run(settings, context.log.info)
            if record.absent and not record.excluded:
                context.log.warning(f"{name} is left out: {record.absent}")
            if graph.asset_of[name] == name:
                yield from results(context, step, record, reused, graph)
            else:
                require_passed(record)
                yield dg.Output(None, output, built_metadata(record, Store(settings.home), reused))

    return run


def _nested(steps: Sequence[Step], ops: Sequence[dg.OpDefinition], settings: Settings) -> dg.GraphDefinition:
    own, last = {step.output.name: op.name for step, op in zip(steps, ops, strict=True)}, ops[-1]
    dependencies: dict[Any, dict[str, Any]] = {op.name: {} for op in ops}
    from_outside = []
    for step, op in zip(steps, ops, strict=True):
        for name in (each.name for each in step.upstream):
            if name in own:
                dependencies[op.name][_input(name)] = dg.DependencyDefinition(own[name], own[name])
            else:
                from_outside.append(op.input_def_named(_input(name)).mapping_to(op.name, _input(name)))
    return dg.GraphDefinition(
        op_name(f"{steps[-1].output.name}_steps", settings),
        node_defs=ops,
        dependencies=dependencies,
        input_mappings=from_outside,
        output_mappings=[output.mapping_from(last.name, output.name) for output in last.output_defs],
    )


def _input(name: str) -> str:
    return f"after_{name}"

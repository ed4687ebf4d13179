"""Steps as Dagster assets. Each is an op, so that workers share them out, though not each is an asset."""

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
from nameatlas.assets.step import Step, is_asset
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.store import Store


def step_assets(graph: Graph, settings: Settings) -> list[dg.AssetsDefinition]:
    return [_definition(steps, graph, settings) for steps in graph.bundles]


def asset_spec(step: Step, upstream: Sequence[str], graph: Graph, settings: Settings) -> dg.AssetSpec:
    return dg.AssetSpec(
        asset_key(step.output.name, settings),
        description=step.output.description,
        group_name=step.group,
        deps=[asset_key(name, settings) for name in upstream],
        metadata=declared_metadata(step.output, column_origins(step, graph), settings),
        kinds=set(step.kinds or ["parquet"]),
        code_version=_code_version(step, graph),
    )


def _code_version(step: Step, graph: Graph) -> str:
    inner = [graph.steps[each.name] for each in step.upstream if not is_asset(each.name)]
    return fingerprint([step.code_version, *(_code_version(each, graph) for each in inner)])


def _definition(steps: Sequence[Step], graph: Graph, settings: Settings) -> dg.AssetsDefinition:
    assets = {step.output.name: step for step in steps if is_asset(step.output.name)}
    before = {name: graph.assets_before(step) for name, step in assets.items()}
    ops = [_op(step, graph, settings) for step in steps]
    return dg.AssetsDefinition(
        node_def=_nested(steps, ops, settings) if len(ops) > 1 else ops[0],
        specs=[asset_spec(step, before[name], graph, settings) for name, step in assets.items()],
        keys_by_input_name={
            _input(name): asset_key(name, settings) for names in before.values() for name in names if name not in assets
        },
        keys_by_output_name={op_name(name, settings): asset_key(name, settings) for name in assets},
        check_specs_by_output_name={
            output: spec for step in assets.values() for output, spec in _check_outputs(step, settings).items()
        },
    )


def _check_outputs(step: Step, settings: Settings) -> dict[str, dg.AssetCheckSpec]:
    specs = check_specs(step, settings) if is_asset(step.output.name) else []
    return {spec.get_python_identifier(): spec for spec in specs}


def _op(step: Step, graph: Graph, settings: Settings) -> dg.OpDefinition:
    name, inputs = step.output.name, [each.name for each in step.upstream]
    output = op_name(name, settings)

    @dg.op(
        name=output,
        description=step.output.description,
        ins={_input(each): dg.In(dg.Nothing) for each in inputs},
        out={each: dg.Out(dg.Nothing) for each in (output, *_check_outputs(step, settings))},
        required_resource_keys={"nameatlas"},
    )
    def run(context: dg.OpExecutionContext) -> Iterator[Any]:
        settings = context.resources.nameatlas
        with explained(context):
            yield from catch_up(context, graph, inputs)
            record, reused = step.run(settings, context.log.info)
            if record.absent and not record.excluded:
                context.log.warning(f"{name} is left out: {record.absent}")
            if is_asset(name):
                yield from results(context, step, record, reused, graph)
            else:
                require_passed(record)
                yield dg.Output(None, output, built_metadata(record, Store(settings.home), reused))

    return run


def _nested(steps: Sequence[Step], ops: Sequence[dg.OpDefinition], settings: Settings) -> dg.GraphDefinition:
    own = {step.output.name: op.name for step, op in zip(steps, ops, strict=True)}
    dependencies: dict[Any, dict[str, Any]] = {op.name: {} for op in ops}
    from_outside, to_outside = [], []
    for step, op in zip(steps, ops, strict=True):
        for name in (each.name for each in step.upstream):
            if name in own:
                dependencies[op.name][_input(name)] = dg.DependencyDefinition(own[name], own[name])
            else:
                from_outside.append(op.input_def_named(_input(name)).mapping_to(op.name, _input(name)))
        if is_asset(step.output.name):
            to_outside += [output.mapping_from(op.name, output.name) for output in op.output_defs]
    return dg.GraphDefinition(
        op_name(f"{steps[-1].output.name}_steps", settings),
        node_defs=ops,
        dependencies=dependencies,
        input_mappings=from_outside,
        output_mappings=to_outside,
    )


def _input(name: str) -> str:
    return f"after_{name}"

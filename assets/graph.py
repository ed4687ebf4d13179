"""The steps, in the parts that can be built and released apart."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter

import dagster as dg

from nameatlas.assets.step import Step
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.publish import Installer, Report
from nameatlas.warehouse.releases.selection import MAIN_PART, Part, Selection, select
from nameatlas.warehouse.schema import PRIVATE_PREFIX, Table
from nameatlas.warehouse.settings import Settings

TABLES = "tables"  # in a team's own database. They are built like a part, but are only `extras`.
_SHARD = re.compile(r"^(?!raw_).*_shard_\d+$")


@dataclass(frozen=True)
class Graph:
    """The steps of each part, and what the release needs beside them."""

    parts: Mapping[str, Sequence[Step]]
    # Makes a test of whether the settings leave out the input that a step of this name reads.
    exclusions: Callable[[Settings], Callable[[str], bool]]
    # By the table that they need: the functions that create the release's macros and views.
    macros: Mapping[str, Installer] = field(default_factory=dict)
    report: Report | None = None
    # Assets that run with a part but stay out of the release. They may be downstream of it.
    extras: Mapping[str, Sequence[dg.AssetsDefinition]] = field(default_factory=dict)

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {step.output.name: step for steps in self.parts.values() for step in steps}

    @cached_property
    def asset_of(self) -> dict[str, str]:
        """By step. A shard or a private table lies inside the asset that reads it, unless several do."""
        owners: dict[str, str] = {}
        readers: dict[str, set[str]] = {name: set() for name in self.steps}
        for step in reversed(self.upstream_of(self.steps)):
            name = step.output.name
            is_inner = (name.startswith(PRIVATE_PREFIX) or _SHARD.search(name)) and len(readers[name]) == 1
            owners[name] = min(readers[name]) if is_inner else name
            for each in step.upstream:
                readers[each.name].add(owners[name])
        return owners

    @cached_property
    def assets(self) -> dict[str, list[Step]]:
        """The steps of each asset, which ends with the step of its own name."""
        assets: dict[str, list[Step]] = {}
        for step in self.upstream_of(self.steps):
            assets.setdefault(self.asset_of[step.output.name], []).append(step)
        return assets

    def chosen(self, parts: Sequence[str]) -> list[str]:
        """These parts in the order of the graph, or all of them."""
        if unknown := [part for part in parts if part not in self.parts]:
            raise NameAtlasError(f"there is no part called {unknown[0]}. The parts are: {', '.join(self.parts)}")
        return [part for part in self.parts if part in parts or not parts]

    def runs(self, parts: Sequence[str]) -> list[str]:
        """As `chosen`, with the team's tables after the predictions. A database that is down holds back no part."""
        if TABLES in parts and not self.extras.get(TABLES):
            raise NameAtlasError("there are no tables to score: add a [tables.<id>] to nameatlas.toml")
        released = [part for part in parts if part != TABLES]
        runs = self.chosen(released) if released or not parts else []
        if self.extras.get(TABLES) and (TABLES in parts or MAIN_PART in runs):
            runs.insert(runs.count(MAIN_PART), TABLES)
        return runs

    def upstream_of(self, names: Collection[str]) -> list[Step]:
        """These steps and all that they rest on, each after its inputs."""
        inputs, frontier = dict[str, list[str]](), list(names)
        for name in frontier:
            if name not in inputs:
                inputs[name] = [each.name for each in self.steps[name].upstream]
                frontier += inputs[name]
        return [self.steps[name] for name in TopologicalSorter(inputs).static_order()]

    def with_upstream(self, part: str) -> list[Step]:
        own = [] if part == TABLES else [step.output.name for step in self.parts[part]]
        reached = {step.output.name for step in self.upstream_of(own)}
        return [step for name, step in self.steps.items() if name in reached]

    def published(self, part: str) -> list[Table]:
        return [step.output for step in self.parts[part] if isinstance(step.output, Table) and step.output.published]

    def final_assets(self, part: str) -> list[str]:
        """Those that the part publishes, and those that none of its steps reads. They follow all its others."""
        names = [step.output.name for step in self.parts[part]]
        read = {each.name for step in self.parts[part] for each in step.upstream}
        final = [*(table.name for table in self.published(part)), *(name for name in names if name not in read)]
        return list(dict.fromkeys(self.asset_of[name] for name in final))

    def selection(self, settings: Settings) -> Selection:
        self.chosen(settings.parts)
        parts = {
            part: Part(
                self.published(part),
                {step.output.name: [each.name for each in step.upstream] for step in self.with_upstream(part)},
            )
            for part in self.parts
        }
        return select(settings, parts, Archive(settings.home).current(), self.exclusions(settings))

"""The steps, in the parts that can be built and released apart."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain

import dagster as dg

from nameatlas.assets.step import Step, is_asset
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.publish import Installer, Report
from nameatlas.warehouse.releases.selection import MAIN_PART, Part, Selection, select
from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.settings import Settings

TABLES = "tables"  # in a team's own database. They are built like a part, but are only `extras`.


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
    def bundles(self) -> list[list[Step]]:
        """What Dagster runs as one: a step that is no asset goes with all that read it. Most are a single step."""
        bundles: list[list[Step]] = []
        for step in self.upstream_of(self.steps):
            inner = {each.name for each in step.upstream if not is_asset(each.name)}
            joined = [bundle for bundle in bundles if any(each.output.name in inner for each in bundle)]
            bundles = [bundle for bundle in bundles if bundle not in joined]
            bundles.append([*chain.from_iterable(joined), step])
        return bundles

    def assets_before(self, step: Step) -> list[str]:
        """Those that it reads, directly or through steps that are no assets."""
        names = [each.name for each in step.upstream]
        found = ([name] if is_asset(name) else self.assets_before(self.steps[name]) for name in names)
        return list(dict.fromkeys(chain.from_iterable(found)))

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
        return list(dict.fromkeys(filter(is_asset, final)))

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

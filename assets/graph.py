"""The steps, in the parts that can be built and released apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import dagster as dg

from nameatlas.assets.step import Step
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.releases.publish import Installer, Report
from nameatlas.warehouse.releases.selection import Part, Selection, select
from nameatlas.warehouse.schema import Artifact, Table
from nameatlas.warehouse.settings import Settings


@dataclass(frozen=True)
class Graph:
    """The steps of each part, and what the release needs beside them."""

    parts: Mapping[str, Sequence[Step]]
    # Makes a test of whether the settings leave out the input that a step of this name reads.
    exclusions: Callable[[Settings], Callable[[str], bool]]
    # By the table that they need: the functions that create the release's macros and views.
    macros: Mapping[str, Installer] = field(default_factory=dict)
    report: Report | None = None
    # Assets that run with a part but stay out of the release.
    extras: Mapping[str, Sequence[dg.AssetsDefinition]] = field(default_factory=dict)

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {step.output.name: step for steps in self.parts.values() for step in steps}

    def chosen(self, parts: Sequence[str]) -> list[str]:
        """These parts in the order of the graph, or all of them."""
        if unknown := [part for part in parts if part not in self.parts]:
            raise NameAtlasError(f"there is no part called {unknown[0]}. The parts are: {', '.join(self.parts)}")
        return [part for part in self.parts if part in parts or not parts]

    def with_upstream(self, part: str) -> list[Step]:
        reached, frontier = set[str](), {step.output.name for step in self.parts[part]}
        while frontier:
            reached |= frontier
            frontier = {each.name for name in frontier for each in self.steps[name].upstream} - reached
        return [step for name, step in self.steps.items() if name in reached]

    def published(self, part: str) -> list[Table]:
        return [step.output for step in self.parts[part] if isinstance(step.output, Table) and step.output.published]

    def last_outputs(self) -> list[Artifact]:
        """Those that no step of the same part reads. Whatever waits for these waits for the whole part."""
        return [
            step.output
            for steps in self.parts.values()
            for step in steps
            if all(step.output.name != each.name for other in steps for each in other.upstream)
        ]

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

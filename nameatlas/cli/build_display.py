"""A build's progress and its closing summary, on standard error."""

import os
import time
from collections import defaultdict
from collections.abc import Sequence

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from nameatlas.assets.home_settings import describe_settings
from nameatlas.assets.release import RELEASE
from nameatlas.cli.release_display import plain_console, show_next_steps, show_release
from nameatlas.pipelines.build import GraphFactory, build
from nameatlas.pipelines.events import FINISHED, Event
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.settings import Settings

_INTERRUPTED_STATUS = 130


def build_and_report(settings: Settings, parts: Sequence[str], verbose: bool, make_graph: GraphFactory = graph) -> None:
    started, console = time.monotonic(), plain_console(stderr=True)
    if console.is_terminal:
        console.file = os.fdopen(os.dup(console.file.fileno()), "w")  # standard error pauses while TensorFlow loads
    for line in describe_settings(settings):
        console.print(line)
    columns = [BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)]
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            outcome = build(settings, parts, _Display(progress, verbose).show, make_graph)
    except KeyboardInterrupt:
        os._exit(_INTERRUPTED_STATUS)  # an ordinary exit would wait for the steps that are still running
    counts = ", ".join(f"{len(outcome.of_kind(kind))} {kind}" for kind in FINISHED if outcome.of_kind(kind))
    console.print(f"\nSteps: {counts or 'none finished'}, in {time.monotonic() - started:.0f} s.")
    for warning in dict.fromkeys(event.text for event in outcome.of_kind("warning") if not _is_about_absence(event)):
        console.print(f"Note: {warning}", style="yellow")
    current = Archive(settings.home).current()
    if outcome.failures:
        console.print(f"Release {current.id} is current." if current else "Nothing has been published.")
        outcome.raise_on_failure()
    if current:
        show_release(console, settings, current)
        show_next_steps(console, settings, current)


def _is_about_absence(event: Event) -> bool:
    """The summary lists these together."""
    return event.text.startswith(f"{event.step} is left out")


class _Display:
    """A bar for each part, which names its running steps, and a line for each step that was built."""

    def __init__(self, progress: Progress, verbose: bool) -> None:
        self.progress, self.verbose = progress, verbose
        self.bars: dict[str, TaskID] = {}
        self.running: defaultdict[str, dict[str, float]] = defaultdict(dict)  # by part, when each step started

    def show(self, event: Event) -> None:
        if line := self._line(event):
            self.progress.console.print(line)
        if event.kind == "planning":
            self.bars[event.part] = self.progress.add_task("looking for changes", total=None)
        elif event.part:
            self._update(self.bars[event.part], self.running[event.part], event)

    def _update(self, bar: TaskID, running: dict[str, float], event: Event) -> None:
        if event.kind == "planned":
            self.progress.update(bar, total=event.count, completed=0)
        elif event.kind == "started":
            running[event.step] = event.time
        elif event.kind in (*FINISHED, "failed"):
            running.pop(event.step, None)
            self.progress.update(bar, advance=1, visible=event.step != RELEASE)
        if running:
            description = f"{event.step}: {event.text}" if event.kind == "message" else ", ".join(running)
            self.progress.update(bar, description=description)

    def _line(self, event: Event) -> str | None:
        seconds = event.time - self.running[event.part].get(event.step, event.time)
        match event.kind:
            case "waiting":
                return event.text
            case "planning":
                return f"Building the {event.part}"
            case "built" if event.step == RELEASE and event.part not in event.text:
                return f"  The {event.part} are left out, and release {event.count} records why"
            case "built" if event.step == RELEASE:
                return f"  Published the {event.part} as release {event.count} in {seconds:.1f} s: ready to query"
            case "built":
                return f"  {event.step:<34}{seconds:6.1f} s" + (
                    "" if event.count is None else f"{event.count:>13,} rows"
                )
            case "failed" if event.step:
                return f"  {event.step:<34}  failed"
            case "message" if self.verbose or not self.progress.console.is_terminal:
                return f"  {event.step}: {event.text}"
            case "reused" | "missing" | "excluded" | "doubt" if self.verbose:
                return f"  {event.step:<34}  {event.kind} {event.text}"
        return None

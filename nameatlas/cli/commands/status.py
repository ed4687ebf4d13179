"""`nameatlas status`."""

import argparse
from typing import Any


def register(commands: Any) -> None:
    commands.add_parser("status", help="show the current release, and what is missing or failing").set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.release_display import plain_console, show_release
    from nameatlas.warehouse.releases.archive import Archive
    from nameatlas.warehouse.releases.live import current_or_copied
    from nameatlas.warehouse.settings import Settings
    from nameatlas.warehouse.steps.store import Store, describe

    settings, console = Settings.load(), plain_console()
    if manifest := current_or_copied(Archive(settings.home)):
        show_release(console, settings, manifest)
    else:
        console.print(f"There is no release in {settings.home} yet. Start with: nameatlas build predictions")
    for record in Store(settings.home).current_records():
        if record.failures:
            console.print(f"Not published: {record.name} failed a check: {describe(record.failures)}", style="red")

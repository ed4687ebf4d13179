"""`nameatlas releases`, `diff` and `rollback`."""

import argparse
from typing import Any

from nameatlas.cli.row_display import print_rows, tell


def register(commands: Any) -> None:
    commands.add_parser("releases", help="list the releases that are kept").set_defaults(run=list_releases)

    diff = commands.add_parser("diff", help="show the names whose label changed, and the sources that changed them")
    diff.add_argument("old", nargs="?", type=int, metavar="A", help="default: the release before the current one")
    diff.add_argument("new", nargs="?", type=int, metavar="B", help="default: the current release")
    diff.set_defaults(run=show_diff)

    rollback = commands.add_parser("rollback", help="go back to an earlier release, and hold it")
    choice = rollback.add_mutually_exclusive_group()
    choice.add_argument("release", nargs="?", type=int, metavar="ID", help="default: the one before the current one")
    choice.add_argument("--lift", action="store_true", help="let builds publish again")
    rollback.set_defaults(run=roll_back)


def list_releases(arguments: argparse.Namespace) -> None:
    from nameatlas.warehouse.releases.archive import Archive
    from nameatlas.warehouse.releases.listing import release_rows
    from nameatlas.warehouse.releases.live import copied_manifest
    from nameatlas.warehouse.settings import Settings

    archive = Archive(Settings.load().home)
    if archive.ids():
        rows = release_rows(archive)
        print_rows(rows.columns, rows.iter_rows())
    elif copy := copied_manifest(archive.home):
        tell(f"{archive.home} holds a copy of release {copy.id}, and keeps no others.")
    else:
        tell(f"There is no release in {archive.home} yet. Start with: nameatlas build predictions")


def show_diff(arguments: argparse.Namespace) -> None:
    from nameatlas.warehouse.releases.archive import Archive
    from nameatlas.warehouse.releases.diff import compare
    from nameatlas.warehouse.settings import Settings

    archive = Archive(Settings.load().home)
    new = archive.require_current() if arguments.new is None else archive.require(arguments.new)
    old = archive.before(new) if arguments.old is None else archive.require(arguments.old)
    found = compare(archive, old, new)
    tell(
        f"From release {old.id} to {new.id}: {len(found.relabelled):,} labels changed, {found.names_added:,} names "
        f"added, {found.names_removed:,} removed. Changed sources: {', '.join(found.sources) or 'none'}."
    )
    print_rows(found.relabelled.columns, found.relabelled.iter_rows())


def roll_back(arguments: argparse.Namespace) -> None:
    from nameatlas.warehouse.releases import rollback
    from nameatlas.warehouse.settings import Settings

    home = Settings.load().home
    if arguments.lift:
        tell("The next build will publish again." if rollback.lift_hold(home) else "No rollback is being held.")
    else:
        manifest = rollback.roll_back(home, arguments.release, tell)
        tell(f"Release {manifest.id} is current. Builds publish nothing until: nameatlas rollback --lift")

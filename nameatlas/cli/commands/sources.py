"""`nameatlas sources`: list the sources, or take a newer edition of one."""

import argparse
import sys
from typing import Any


def register(commands: Any) -> None:
    listing = commands.add_parser("sources", help="list the sources, or take a newer edition of one")
    listing.set_defaults(run=_list)
    update = listing.add_subparsers(metavar="[update]").add_parser(
        "update",
        help="check a newer edition of a source and pin it",
        description="Checks a newer edition of a source and pins it in the home folder. The next build reads it.",
    )
    update.add_argument("id", metavar="ID", help="the source, as `nameatlas sources` lists it")
    update.add_argument(
        "origins", metavar="FILE_OR_URL", nargs="*", help="the new files (default: the mirror's, or the source's URLs)"
    )
    update.add_argument("--smaller", action="store_true", help="take files that are whole, though they look cut short")
    update.set_defaults(run=_update)


def _list(arguments: argparse.Namespace) -> None:
    rows = _source_rows()
    if sys.stdout.isatty():
        _show(rows.select("source_id", "status", "country_code", "row_count", "licence", "note").rows())
    else:
        sys.stdout.write(rows.write_csv())


def _source_rows() -> Any:
    """As the last build found them, or as the release lists them if it wasn't built from this home's store."""
    from nameatlas.assets.home_settings import home_settings
    from nameatlas.warehouse.connection import connect
    from nameatlas.warehouse.releases.live import copied_manifest
    from nameatlas.warehouse.sources.status import current_source_rows
    from nameatlas.warehouse.steps.store import Store
    from nameatlas.warehouse.tables.raw import SOURCES

    settings = home_settings()
    release = None if Store(settings.home).record(SOURCES.name) else copied_manifest(settings.home)
    if not (release and SOURCES.name in release.tables):
        return current_source_rows(settings)
    with connect(settings.release) as connection:
        return connection.sql(f"FROM {SOURCES.name}").pl()


def _show(rows: list[tuple[Any, ...]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    whole = [Column(heading, no_wrap=True) for heading in ("source", "status", "in")]
    wrapped = [Column(heading, overflow="fold") for heading in ("licence", "note")]
    table = Table(*whole, Column("rows", justify="right", no_wrap=True), *wrapped, box=None)
    for source_id, status, country, count, licence, note in rows:
        table.add_row(source_id, status, country, f"{count:,}" if count else "", licence, note)
    Console(markup=False, emoji=False).print(table)


def _update(arguments: argparse.Namespace) -> None:
    from nameatlas.assets.home_settings import home_settings
    from nameatlas.warehouse.sources.updates import update

    changed = update(home_settings(), arguments.id, arguments.origins, arguments.smaller)
    for pin in changed:
        print(f"pinned {arguments.id}/{pin.file}: {pin.rows:,} rows, SHA-256 {pin.sha256}")
    if changed:
        print("Run `nameatlas build` to use it.", file=sys.stderr)
    else:
        print(f"{arguments.id} is unchanged. To take another file: nameatlas sources update {arguments.id} FILE_OR_URL")

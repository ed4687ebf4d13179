"""`nameatlas map`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from nameatlas.warehouse.errors import NameAtlasError


def register(commands: Any) -> None:
    parser = commands.add_parser("map", help="save a world map of a name as one HTML page")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--compare", metavar="NAME", help="a second name to show beside it")
    parser.add_argument("--country", metavar="C", help="the one to explain first and to show in the trend")
    parser.add_argument("--birth-year", metavar="Y", help="a year or a date of birth")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="default: standard output, in a pipe")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.warehouse.files import replacing

    output = arguments.output
    if output is None and sys.stdout.isatty():
        raise NameAtlasError("say where to save the page, as in: -o map.html")
    if output and (output.is_dir() or output.suffix.lower() not in (".html", ".htm")):
        raise NameAtlasError(f"the map is a web page, so it can't be saved as {output}: name a file that ends in .html")
    names = [arguments.name, arguments.compare] if arguments.compare else [arguments.name]
    page = _page(names, arguments.country, arguments.birth_year).encode()
    if output is None:
        sys.stdout.buffer.write(page)
        return
    with replacing(output) as draft:
        draft.write_bytes(page)
    print(f"Saved {output}. It opens in any browser, offline.", file=sys.stderr)


def _page(names: list[str], country: str | None, birth_year: str | None) -> str:
    from nameatlas.scoring.one_name import lookup
    from nameatlas.warehouse.connection import connect
    from nameatlas.web.world_map import world_map_html

    with connect() as connection:
        if ("predictions",) not in connection.execute("SHOW TABLES").fetchall():
            raise NameAtlasError("this release has no predictions: run `nameatlas build predictions`")
        for name in names:
            if (answer := lookup(connection, name, country))["maleness"] is None:
                raise NameAtlasError(f"there is no map of {name!r}: {answer['reason']}")
            if "unknown country" in (answer["reason"] or ""):
                raise NameAtlasError(f"{country!r} is not a country that nameatlas knows")
        return world_map_html(connection, names, country, birth_year)

"""`nameatlas app`."""

import argparse
from typing import Any


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "app",
        help="serve the web page: look-up, world map, map of names and ranker",
        description="Serves the web page to this computer only, until you press Ctrl-C.",
    )
    parser.add_argument("--port", type=_port, default=8750, help="default: %(default)s; 0 takes any free port")
    parser.set_defaults(run=run)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.warehouse.settings import Settings
    from nameatlas.web.server import serve

    serve(Settings.load(), arguments.port)

"""`nameatlas ui`."""

import argparse
from typing import Any


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "ui",
        help="open the Dagster UI, and run its schedule and sensors",
        description="Serves the Dagster UI on this machine only, and runs the daemon for the schedule and sensors.",
    )
    parser.add_argument("--port", type=int, default=3000, help="default: 3000")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.assets.home_settings import home_settings
    from nameatlas.pipelines.ui import serve

    serve(home_settings(), arguments.port)

"""`nameatlas predict`."""

import argparse
from typing import Any

from nameatlas.cli.people_options import add_people_options


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "predict",
        help="add maleness to each row of a table of people",
        description="Keeps every row and column, and appends how each name is gendered. "
        "A score describes a name, never a person's identity.",
    )
    add_people_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.predict_file import predict_file
    from nameatlas.cli.stopping import stopping_at_once

    with stopping_at_once():
        predict_file(arguments)

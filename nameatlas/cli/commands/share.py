"""`nameatlas share`."""

import argparse
from typing import Any

from nameatlas.cli.people_options import add_people_options


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "share",
        help="estimate the share of women in a table of people, by group",
        description="Estimates the share of women from the names, with a 95% interval that allows for their errors.",
    )
    add_people_options(parser)
    parser.add_argument(
        "--by", metavar="COL", action="append", default=[], help="a column to group by; may be repeated"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.share_file import share_file
    from nameatlas.cli.stopping import stopping_at_once

    with stopping_at_once():
        share_file(arguments)

"""`nameatlas evaluate`."""

import argparse
from typing import Any

from nameatlas.cli.people_options import add_people_options


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "evaluate",
        help="measure the errors on a table whose people's sexes are recorded, by group",
        description="Scores the names as `predict` does, and compares the scores with a column of recorded sexes.",
    )
    add_people_options(parser)
    truth = parser.add_argument_group("evaluation")
    truth.add_argument("--truth", metavar="COL", required=True, help="the recorded sex, such as M and F")
    truth.add_argument("--male", metavar="VALUE", help="what stands for male there, if it is a code such as 1")
    truth.add_argument("--female", metavar="VALUE", help="what stands for female")
    truth.add_argument("--by", metavar="COL", action="append", default=[], help="a column to group by; may be repeated")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.evaluate_file import evaluate_file
    from nameatlas.cli.stopping import stopping_at_once

    with stopping_at_once():
        evaluate_file(arguments)

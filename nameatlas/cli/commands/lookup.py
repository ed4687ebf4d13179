"""`nameatlas lookup`."""

import argparse
from typing import Any


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "lookup",
        help="show how one name is gendered",
        description="Shows how one name is gendered. A score describes a name, never a person's identity.",
    )
    parser.add_argument("name", metavar="NAME", nargs="+", help="a given name or a whole name")
    parser.add_argument("--country", metavar="C", help="a code or a name (default: worldwide)")
    parser.add_argument("--birth-year", metavar="Y", help="a year or a date of birth")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.row_display import print_rows
    from nameatlas.scoring.connection import scoring_connection
    from nameatlas.scoring.one_name import lookup

    name = " ".join(arguments.name)
    with scoring_connection() as connection:
        answer = {"name": name} | lookup(connection, name, arguments.country, arguments.birth_year)
    print_rows(list(answer), [list(answer.values())])

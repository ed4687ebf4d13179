"""`nameatlas lookup` and `explain`."""

import argparse
from typing import Any

from nameatlas.cli.release_option import add_release_option

_CAVEAT = "A score describes a name, never a person's identity."


def register(commands: Any) -> None:
    for command, run, shows in (
        ("lookup", look_up, "how one name is gendered"),
        ("explain", explain, "why a name has its score, source by source"),
    ):
        parser = commands.add_parser(command, help=f"show {shows}", description=f"Shows {shows}. {_CAVEAT}")
        parser.add_argument("name", metavar="NAME", nargs="+", help="a given name or a whole name")
        parser.add_argument("--country", metavar="C", help="a code or a name (default: worldwide)")
        parser.add_argument("--birth-year", metavar="Y", help="a year or a date of birth")
        add_release_option(parser)
        parser.set_defaults(run=run)


def look_up(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.row_display import print_rows
    from nameatlas.scoring.answers import lookup

    name = " ".join(arguments.name)
    answer = lookup(name, arguments.country, arguments.birth_year, release=arguments.release)
    print_rows(["name", *answer._fields], [[name, *answer]])


def explain(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.row_display import print_steps
    from nameatlas.scoring.connection import scoring_connection
    from nameatlas.scoring.one_name import explanation

    with scoring_connection(arguments.release) as connection:
        print_steps(explanation(connection, " ".join(arguments.name), arguments.country, arguments.birth_year))

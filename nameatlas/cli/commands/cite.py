"""`nameatlas cite`."""

import argparse
import sys
from typing import Any

from nameatlas.cli.release_option import add_release_option


def register(commands: Any) -> None:
    parser = commands.add_parser("cite", help="print a methods paragraph, the sources' credits and BibTeX")
    add_release_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.row_display import printable
    from nameatlas.scoring.connection import scoring_connection
    from nameatlas.warehouse.releases.citation import citation

    with scoring_connection(arguments.release) as connection:
        sys.stdout.buffer.write(printable(citation(connection)).encode())

"""The options that `predict` and `share` have in common."""

import argparse
from pathlib import Path

from nameatlas.cli.release_option import add_release_option


def add_people_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="+",
        help="CSV, TSV, JSON Lines (gzipped or not), Excel, or Parquet files or their folder; - for standard input",
    )
    parser.add_argument(
        "-o", "--output", metavar="OUT", type=Path, help="a .csv, .tsv, .xlsx, .parquet or .jsonl file to write"
    )
    add_release_option(parser)
    columns = parser.add_argument_group(
        "columns", 'Each is found by its heading or its contents unless you name it. "" means none.'
    )
    columns.add_argument("--name", metavar="COL", help="names in any form")
    columns.add_argument("--given", metavar="COL", help="given names only")
    columns.add_argument("--middle", metavar="COL", help="middle names, to go with the given names")
    columns.add_argument("--family", metavar="COL", help="family names, to go with the given names")
    columns.add_argument("--title", metavar="COL", help="salutations, such as Mrs or Herr")
    columns.add_argument("--country", metavar="COL", help="country codes, names or nationalities")
    columns.add_argument("--birth-year", metavar="COL", help="years or dates of birth")
    people = parser.add_argument_group("people")
    people.add_argument("--split", action="store_true", help="one row for each person in a cell that lists several")
    people.add_argument(
        "--order",
        choices=("auto", "given-first", "family-first"),
        default="auto",
        help="of the parts of a whole name (default: learned from the column)",
    )
    people.add_argument("--default-country", metavar="C", help="for the rows that have none")
    reading = parser.add_argument_group("reading")
    reading.add_argument("--no-header", action="store_true", help="call the columns 1, 2 and so on")
    reading.add_argument("--sheet", help="default: the first sheet that has the columns")
    reading.add_argument("--encoding", help="for text that is not Unicode or Windows-1252, such as cp1250")

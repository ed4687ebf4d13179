"""The options that `predict` and `share` have in common."""

import argparse
from pathlib import Path


def add_people_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="CSV, TSV, Excel, Parquet or JSON Lines; - for standard input"
    )
    parser.add_argument(
        "-o", "--output", metavar="OUT", type=Path, help="a .csv, .tsv, .xlsx, .parquet or .jsonl file to write"
    )
    columns = parser.add_argument_group("columns", 'Each is found by its heading unless you name it. "" means none.')
    names = columns.add_mutually_exclusive_group()
    names.add_argument("--name", metavar="COL", help="names in any form")
    names.add_argument("--given", metavar="COL", help="given names only")
    columns.add_argument("--family", metavar="COL", help="family names, to go with the given names")
    columns.add_argument("--country", metavar="COL", help="country codes or English names")
    columns.add_argument("--birth-year", metavar="COL", help="years or dates of birth")
    reading = parser.add_argument_group("reading")
    reading.add_argument("--sheet", help="default: the first sheet that has the columns")
    reading.add_argument("--encoding", help="for text that is not Unicode or Windows-1252, such as cp1250")

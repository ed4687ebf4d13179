"""The option of every command that answers from a release."""

import argparse


def add_release_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--release",
        metavar="PATH_OR_URL",
        help="a release or an export, as a path or an https URL (default: NAMEATLAS_RELEASE, or the current release)",
    )

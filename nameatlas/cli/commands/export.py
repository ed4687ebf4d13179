"""`nameatlas export`."""

import argparse
from pathlib import Path
from typing import Any

from nameatlas.cli.release_option import add_release_option


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "export",
        help="write a small DuckDB file that only scores",
        description="Writes a DuckDB file that gives the release's answers, without the evidence behind them.",
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="such as names.duckdb")
    add_release_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from nameatlas.cli.row_display import tell
    from nameatlas.cli.stopping import stopping_at_once
    from nameatlas.scoring.connection import scoring_connection
    from nameatlas.warehouse.files import file_sha256
    from nameatlas.warehouse.releases.manifest import Manifest
    from nameatlas.warehouse.releases.scoring_file import write_scoring_file

    path = arguments.file
    with stopping_at_once(), scoring_connection(arguments.release) as release:
        write_scoring_file(release, path)
        content_id = Manifest.of_release(release).content_id
    tell(f"Wrote release {content_id} to {path}: {path.stat().st_size / 1e6:.1f} MB.")
    tell(f"To have a download of it checked, end its URL in #sha256={file_sha256(path)}")

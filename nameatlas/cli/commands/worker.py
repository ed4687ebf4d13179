"""`nameatlas worker`."""

import argparse
from typing import Any


def register(commands: Any) -> None:
    commands.add_parser("worker", help="run the steps of builds whose executor is celery").set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    import nameatlas.pipelines  # noqa: F401 (it tunes the libraries, so it loads before them)
    from nameatlas.assets.home_settings import home_settings
    from nameatlas.pipelines.workers import run_worker

    run_worker(home_settings())

"""`nameatlas build`."""

import argparse
from typing import Any

PARTS = ("predictions", "features", "studies", "tables")


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "build",
        help="build the tables, check them and publish a release",
        description="Builds what has changed, checks it and publishes it. Each part is published as soon as it passes.",
    )
    parser.add_argument("parts", nargs="*", type=_part, metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    for flag, meaning in {
        "--full": "embed every name, and cross-validate the studies",
        "--strict": "fail if any input is missing",
        "--refresh": "first ask publishers for new editions of unpinned files",
        "--accept-drift": "publish even if the answers or the coverage moved beyond the limits",
    }.items():
        parser.add_argument(flag, action="store_const", const=True, help=meaning)
    parser.add_argument("--verbose", action="store_true", help="list every step and all that it logs")
    parser.set_defaults(run=run)


def _part(text: str) -> str:
    if text not in PARTS:
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(PARTS)}")
    return text


def run(arguments: argparse.Namespace) -> None:
    import nameatlas.pipelines  # noqa: F401 (it tunes the libraries, so it loads before them)
    from nameatlas.assets.home_settings import build_settings
    from nameatlas.cli.build_display import build_and_report

    settings = build_settings(
        **{flag: getattr(arguments, flag) for flag in ("full", "strict", "refresh", "accept_drift")}
    )
    build_and_report(settings, arguments.parts, arguments.verbose)

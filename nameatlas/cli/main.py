"""Entry point. Each command module has `register(commands)` and imports what it needs only when it runs."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules

from nameatlas.cli import commands
from nameatlas.warehouse.errors import NameAtlasError


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="nameatlas",
        description="How a name is gendered in each country. A score describes a name, never a person's identity.",
        epilog="Start with: nameatlas build predictions",
    )
    subparsers = root.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").register(subparsers)
    return root


def command() -> int:
    """`main` as a whole process. Imports make no garbage, and looking for it takes a tenth of a short command."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:
        # The reader (`head`, say) has had enough; Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (NameAtlasError, OSError) as error:
        print(f"nameatlas: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130

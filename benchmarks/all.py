"""Times every feature through every interface, each beside its peer or a stated baseline.

    python benchmarks/all.py [SUITE ...]

Each suite runs in a process of its own, one after the other, on the release in NAMEATLAS_HOME. `builds` and `scale` use
temporary homes; `embedding` needs an Ollama server and `pages` needs Chromium. Keep the machine otherwise idle.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Any

SUITES = ("builds", "queries", "predict", "grid", "embedding", "name_map", "ranker_clicks", "pages", "scale")
_HEADER = (
    "| Feature | Interface | Size | Seconds (processor) | Peak MB | Baseline | Its seconds | Times faster |\n"
    + "|---" * 8
    + "|"
)


def measure(suite: str) -> list[dict[str, Any]]:
    return import_module(suite).measure()


def seconds(row: dict[str, Any], prefix: str = "") -> str:
    processor = row.get(f"{prefix}processor_seconds")
    return f"{row[f'{prefix}seconds']:.3g}" + (f" ({processor:.3g})" if processor else "")


def line(row: dict[str, Any]) -> str:
    ours, theirs = row["seconds"], row["baseline_seconds"]
    comparison = (
        (row["baseline"], seconds(row, "baseline_"), f"{theirs / ours:,.1f}") if theirs and ours else ("", "", "")
    )
    size = f"{row['size']:,}" if row["size"] else ""
    cells = (row["feature"], row["interface"], size, seconds(row), f"{row['peak_mb'] or 0:,.0f}", *comparison)
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    failed = False
    for suite in parser.parse_args().suites or SUITES:
        print(f"\n### {suite}\n", flush=True)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            result = process.submit(measure, suite)
            if error := result.exception():
                failed = True
                print(f"Not measured: {error!r}", flush=True)
            else:
                print(_HEADER, *map(line, result.result()), sep="\n", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())

"""Whole builds: cold, unchanged and after one source changes; the stages of the cold one; loading the code location.

    python benchmarks/builds.py EMPTY_FOLDER [PART ...]

Sources and the embedding model follow the usual settings. The source that changes is a small team list.
"""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from build_runs import Cost, events_since, fresh_home, run_build
from timing import process_cost

from nameatlas.assets.release import RELEASE
from nameatlas.pipelines.events import FINISHED, Event
from nameatlas.pipelines.graph import graph
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps.work import markdown_table

TEAM_LIST = '[sources.staff]\nfile = "staff.csv"\ncountry = "GB"\n'


def write_team_list(home: Path, count: int) -> None:
    (home / "nameatlas.toml").write_text(TEAM_LIST)
    (home / "staff.csv").write_text(f"name,sex,count\nJohn,M,{count}\nMary,F,{count}\nPeter,M,20\nSusan,F,20\n")


def stage_rows(home: Path, cold: Cost, events: Sequence[Event]) -> list[dict[str, Any]]:
    steps = graph(Settings.load(home=home, folder=home)).steps
    started, seconds, rows = dict[str, float](), defaultdict[str, float](float), Counter[str]()
    for event in events:
        stage = steps[event.step].group if event.step in steps else RELEASE
        if event.kind == "started":
            started[event.step] = event.time
        elif event.kind in FINISHED:
            seconds[stage] += event.time - started.get(event.step, event.time)
            rows[stage] += 0 if event.step == RELEASE else event.count or 0
    first_release = next(event.time for event in events if (event.kind, event.step) == ("built", RELEASE))
    timed = [(f"stage: {stage}", rows[stage], seconds[stage]) for stage in seconds]
    blank = dict.fromkeys(cold.row("", 0)) | {"interface": "build step"}
    return [
        blank | {"feature": feature, "size": size, "seconds": spent}
        for feature, size, spent in [*timed, ("cold build, to its first release", None, first_release - cold.started)]
    ]


def load_row() -> dict[str, Any]:
    code = "from nameatlas.pipelines.definitions import defs; defs.get_repository_def().get_all_jobs()"
    load, bare = (process_cost([sys.executable, "-c", each], repeats=3) for each in (code, "import dagster"))
    return {
        "feature": "code location load",
        "interface": "Dagster",
        "size": len(graph(Settings()).steps),
        "seconds": load.seconds,
        "baseline": "import dagster",
        "baseline_seconds": bare.seconds,
        "peak_mb": load.peak_mb,
        "cpu_seconds": None,
    }


def measure(home: Path | None = None, parts: Sequence[str] = ()) -> list[dict[str, Any]]:
    if home is None:
        with tempfile.TemporaryDirectory() as folder:
            return measure(Path(folder), parts)
    home = fresh_home(home)
    write_team_list(home, 50)
    cold = run_build(home, *parts)
    stages = stage_rows(home, cold, events_since(home, cold.started))
    size = sum(record.row_count for record in Archive(home).require_current().tables.values())
    unchanged = run_build(home, *parts)
    write_team_list(home, 60)
    changed = run_build(home, *parts)
    rebuilt = [event.step for event in events_since(home, changed.started) if event.kind == "built"]
    reread, embedded = (sum(word in step for step in rebuilt) for word in ("raw_", "embeddings_shard"))
    return [
        cold.row("cold build", size),
        unchanged.row("unchanged build", size, "cold build", cold),
        changed.row(
            f"one changed source ({reread} re-read, {embedded} embedding shards rebuilt)", size, "cold build", cold
        ),
        load_row(),
        *stages,
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("parts", nargs="*")
    print(markdown_table(pl.DataFrame(measure(**vars(parser.parse_args())))))

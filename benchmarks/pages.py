"""Each view of `nameatlas app` in Chromium, from a cold browser cache until it can be used, beside a bare page.

It needs `chromium` on the PATH. A view whose tables the release lacks is left out.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import polars as pl
from playwright.sync_api import Browser, Page
from ranker_quality import scratch_settings

from nameatlas.ranker.release import released_tables
from nameatlas.warehouse.connection import connect
from nameatlas.warehouse.steps.work import markdown_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.browser_app import chromium, running_app

REPEATS = 3
Visit = Callable[[Page, str], None]


def bare_page(page: Page, url: str) -> None:
    page.goto(f"{url}/static/style.css")


def ranker(page: Page, url: str) -> None:
    page.goto(f"{url}/#ranker")
    page.wait_for_selector("#round button")


def map_of_names(page: Page, url: str) -> None:
    page.goto(f"{url}/#map")
    page.wait_for_selector("#legend button")


def look_up(page: Page, url: str) -> None:
    page.goto(f"{url}/#lookup?name=Andrea")
    page.wait_for_selector("#answers .verdict")


def world_map(page: Page, url: str) -> None:
    look_up(page, url)
    page.frame_locator("#world-map").locator(".choroplethlocation").first.wait_for(state="attached")


VIEWS = {ranker: "name_features", map_of_names: "name_map", look_up: "predictions", world_map: "predictions"}


def visit_seconds(browser: Browser, url: str, visit: Visit) -> float:
    times = []
    for _ in range(REPEATS):
        with browser.new_page() as page:
            start = time.perf_counter()
            visit(page, url)
            times.append(time.perf_counter() - start)
    return median(times)


def measure() -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        settings = scratch_settings(folder)
        built = {visit: table for visit, table in VIEWS.items() if table in released_tables(settings.release)}
        with running_app(settings.home) as url:
            seconds = {visit: visit_seconds(browser, url, visit) for visit in (bare_page, *built)}
        # Chromium is still running, so the only child counted is the server.
        peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    return [
        {
            "feature": visit.__name__.replace("_", " "),
            "interface": "web page",
            "size": connect().execute(f"SELECT count(*) FROM {table}").fetchall()[0][0],
            "seconds": seconds[visit],
            "baseline": "a bare page",
            "baseline_seconds": seconds[bare_page],
            "peak_mb": peak_mb,
        }
        for visit, table in built.items()
    ]


if __name__ == "__main__":
    print(markdown_table(pl.DataFrame(measure())))

"""`weekly_build` on the real graph, against a publisher that changes its file."""

import shutil

import pytest
from support.dagster_ui import REAL, dagster_ui
from support.mirror import small_environment, small_settings
from support.publisher import running_publisher
from support.toy_runs import eventually, query

from nameatlas.pipelines.build import build
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.catalogue import catalogue, find_source
from nameatlas.warehouse.sources.pins import save_pins
from nameatlas.warehouse.sources.source import Edition

SOURCE, FILE = "popular_surnames", "surnames.csv"  # no model learns from it, which keeps both builds short
FIRST_EDITION = b"Country,Rank,Localized Name,Romanized Name\nGB,1,,Smith\nGB,2,,Jones\n"
NEW_ROW = b"GB,3,,Taylor\n"
ROWS_READ = f"SELECT row_count FROM sources WHERE source_id = '{SOURCE}'"


@pytest.mark.services
def test_a_scheduled_run_fetches_a_new_edition_where_it_shows_and_publishes_it(small_release, tmp_path):
    folder = shutil.copytree(small_release.folder, tmp_path / "world", symlinks=True)
    others = tuple(source.id for source in catalogue(Settings()) if source.id != SOURCE)
    changes = {"mirror": None, "exclude": others, "parts": ("predictions",), "schedule": "* * * * *"}
    settings = small_settings(folder, **changes)
    with running_publisher() as publisher:
        publisher.files[FILE] = FIRST_EDITION
        source = find_source(catalogue(settings), SOURCE)
        assert not source.second_address  # so that nothing but this publisher is asked
        save_pins(source, settings.home, [Edition(file=FILE, url=publisher.url(FILE))])
        build(settings, ["predictions"]).raise_on_failure()
        assert query(settings, ROWS_READ) == [(2,)]
        publisher.files[FILE] += NEW_ROW

        with dagster_ui(REAL, small_environment(folder, **changes), tmp_path) as ui:
            assert publisher.answers == [200]  # loading the code location asks nobody
            with ui.turned_on("schedule", "weekly_build"):
                # Once the run has started: while its tick lasts, Dagster would turn the schedule back on.
                eventually(lambda: any((settings.home / ".running").glob("[!.]*")))
            *_, run = ui.runs(**{"dagster/schedule_name": "weekly_build"})
            assert ui.outcome(run["id"]) == "SUCCESS"
            ui.open(f"runs/{run['id']}?logs=downloaded", f"downloaded {SOURCE}/{FILE}")
    assert publisher.answers[:2] == [200, 200]
    assert query(settings, ROWS_READ) == [(3,)]

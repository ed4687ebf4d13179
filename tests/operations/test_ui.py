"""`nameatlas ui` in Chromium, after a `nameatlas build`."""

import shutil
import socket
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.browser_app import chromium
from support.dagster_ui import wait_for_ui
from support.mirror import small_environment
from support.toy_runs import free_port, running

from nameatlas.cli.main import main

PAGES = {
    "runs": ["build_predictions", "Success"],
    "asset-groups": ["sources", "evidence", "predictions", "release"],
    "assets/predictions": ["maleness", "Probability that a bearer", "preview"],
    "assets/predictions?view=checks": ["declared_expectations"],
    "assets/release": ["report", "tables"],
    "automation": ["weekly_build", "mirror_changed"],
}


@pytest.mark.services
def test_the_ui_shows_the_graph_its_checks_and_the_runs_of_the_command(small_release, tmp_path):
    shutil.copytree(small_release.folder, tmp_path / "mon monde é", symlinks=True)
    port = free_port()
    command = [sys.executable, "-m", "nameatlas", "ui", "--port", str(port)]
    with running(command, small_environment(tmp_path / "mon monde é")), chromium() as browser:
        wait_for_ui(port)
        page = browser.new_page(viewport={"width": 1600, "height": 1600})
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
        for path, texts in PAGES.items():
            page.goto(f"http://127.0.0.1:{port}/{path}")
            for text in texts:
                expect(page.get_by_text(text).first).to_be_attached(timeout=120_000)


def test_a_port_in_use_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert main(["ui", "--port", str(server.getsockname()[1])]) == 1
    assert "choose another with --port" in capsys.readouterr().err

"""`nameatlas app` in a process of its own, and Chromium to look at it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

PHONE = {"width": 340, "height": 640}
HOSTILE = "<img src=x onerror=alert(1)>"


@contextmanager
def running_app(home):
    """Yields the page's address. The server ends by a kill, as it might on a user's computer."""
    command = [sys.executable, "-m", "nameatlas", "app", "--port", "0"]
    environment = os.environ | {"NAMEATLAS_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def slow(page, url):
    """Holds back the page's requests to `url` until the block ends."""
    held, is_holding = [], True
    page.route(url, lambda route: held.append(route) if is_holding else route.continue_())
    yield
    while not held:
        page.wait_for_timeout(10)
    is_holding = False
    for route in held:
        route.continue_()


def fits_its_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

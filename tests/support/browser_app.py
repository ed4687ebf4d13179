"""`nameatlas app` in a process of its own, and Chromium to look at it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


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

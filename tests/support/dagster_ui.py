"""`nameatlas ui` in a process of its own: its GraphQL for what is so, and Chromium for what a user sees."""

import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import httpx
from playwright.sync_api import expect
from support.browser_app import chromium
from support.toy_runs import eventually, free_port, is_listening, running

REAL = [sys.executable, "-m", "nameatlas", "ui", "--port"]
TOY = [sys.executable, "-m", "support.toy_ui"]
LOCATION = {"repositoryLocationName": "nameatlas", "repositoryName": "__repository__"}
ALL_ASSETS = "__ASSET_JOB"
_ENDED = ("SUCCESS", "FAILURE", "CANCELED")
_ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1:)")
_PATIENCE_MS = 120_000


@contextmanager
def dagster_ui(command, variables, folder):
    """The folder gets the server's terminal, and a screenshot of each page that was looked at."""
    with ExitStack() as stack:
        ui = DagsterUI(command, variables, folder, stack)
        ui.start()
        yield ui


class DagsterUI:
    def __init__(self, command, variables, folder, stack):
        self.command, self.variables, self.folder, self.stack = command, variables, folder, stack
        self.port, self.terminal, self._page = free_port(), folder / "terminal.txt", None

    def start(self):
        terminal = self.stack.enter_context(self.terminal.open("a"))
        command = [*self.command, str(self.port)]
        self.server = self.stack.enter_context(running(command, self.variables, stdout=terminal, stderr=terminal))
        eventually(lambda: is_listening(self.port))
        assert self.graphql("{ assetNodes { id } }")["assetNodes"], self.terminal.read_text()

    def kill(self):
        os.killpg(self.server.pid, signal.SIGKILL)
        self.server.wait()

    def code_servers(self):
        """Their process ids."""
        found = subprocess.run(["pgrep", "--parent", str(self.server.pid), "--full", "api grpc"], capture_output=True)
        return set(map(int, found.stdout.split()))

    def graphql(self, text, **variables):
        body = {"query": text, "variables": variables}
        answer = httpx.post(f"http://127.0.0.1:{self.port}/graphql", json=body, timeout=240, trust_env=False).json()
        assert "errors" not in answer, answer
        return answer["data"]

    def launch(self, job, assets=(), **settings):
        """As the launchpad does. Returns the run's id."""
        selector = LOCATION | {"jobName": job, "assetSelection": [{"path": [name]} for name in assets] or None}
        config = {"resources": {"nameatlas": {"config": settings}}}
        mutation = """mutation($run: ExecutionParams!) {
            launchRun(executionParams: $run) { __typename ... on LaunchRunSuccess { run { id } } } }"""
        launched = self.graphql(mutation, run={"selector": selector, "runConfigData": config})["launchRun"]
        assert "run" in launched, launched
        return launched["run"]["id"]

    def runs(self, **tags):
        """The newest first."""
        text = """query($tags: [ExecutionTag!]) {
            runsOrError(filter: {tags: $tags}) { ... on Runs { results { id status jobName parentRunId } } } }"""
        found = self.graphql(text, tags=[{"key": key, "value": value} for key, value in tags.items()])
        return found["runsOrError"]["results"]

    def outcome(self, run_id):
        self.leave()
        text = "query($id: ID!) { runOrError(runId: $id) { ... on Run { status } } }"

        def status():
            found = self.graphql(text, id=run_id)["runOrError"]["status"]
            return found in _ENDED and found

        return eventually(status, seconds=600)

    def unhealthy(self):
        """The assets that the graph shows as failed, or with a check that failed or never ran to its end."""
        text = """{
            assetNodes { assetKey { path } assetChecksOrError { ... on AssetChecks {
                checks { executionForLatestMaterialization { status } } } } } }"""
        nodes = self.graphql(text)["assetNodes"]
        text = """query($keys: [AssetKeyInput!]!) { assetsLatestInfo(assetKeys: $keys) {
            assetKey { path } latestRun { id status endTime } latestMaterialization { runId timestamp } } }"""
        latest = self.graphql(text, keys=[node["assetKey"] for node in nodes])["assetsLatestInfo"]
        failed = [each for each in latest if _failed_to_materialize(each["latestRun"], each["latestMaterialization"])]
        failed += [node for node in nodes if "FAILED" in str(node)]
        return {each["assetKey"]["path"][-1] for each in failed}

    @contextmanager
    def turned_on(self, kind, name):
        def switch(verb):
            field = f"{verb}{kind.title()}({kind}Selector: $selector) {{ __typename }}"
            text = f"mutation($selector: {kind.title()}Selector!) {{ {field} }}"
            assert "Error" not in str(self.graphql(text, selector=LOCATION | {f"{kind}Name": name}))

        switch("start")
        try:
            yield
        finally:
            switch("reset")

    @property
    def page(self):
        if not self._page:
            context = self.stack.enter_context(chromium()).new_context(viewport={"width": 1600, "height": 1200})
            context.route(_ELSEWHERE, lambda route: route.abort())
            context.set_default_timeout(_PATIENCE_MS)
            self._page = context.new_page()
        return self._page

    def open(self, path, *texts):
        self.page.goto(f"http://127.0.0.1:{self.port}/{path}")
        self.see(*texts)

    def see(self, *texts):
        try:
            for text in texts:
                expect(self.page.get_by_text(text).first).to_be_attached(timeout=_PATIENCE_MS)
        finally:
            number, name = len(list(self.folder.glob("*.png"))), re.sub(r"\W+", "-", urlsplit(self.page.url).path)
            self.page.screenshot(path=self.folder / f"{number:02}{name}.png")

    def click_to_run(self, button, menu_item=None):
        """Returns the id of the run that the click starts."""
        known = {run["id"] for run in self.runs()}
        target = self.page.get_by_role("button", name=button).first
        if menu_item:
            target.locator("xpath=following::button[1]").click()
            target = self.page.get_by_role("menuitem", name=menu_item)
        target.click()
        [run] = eventually(lambda: {run["id"] for run in self.runs()} - known)
        return run

    def leave(self):
        """An open page keeps the browser and the server busy."""
        if self._page:
            self._page.goto("about:blank")


def _failed_to_materialize(run, last):
    """The rule by which Dagster's pages paint an asset red."""
    if not run or run["status"] != "FAILURE":
        return False
    return not last or (last["runId"] != run["id"] and int(last["timestamp"]) / 1000 <= run["endTime"])

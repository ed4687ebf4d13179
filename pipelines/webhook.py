"""Telling a team that a build failed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from nameatlas.pipelines.events import Event
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources.downloads import may_pass

# All attempts together must fit into the minute that Dagster gives a sensor.
_ATTEMPTS, _TIMEOUT_SECONDS = 4, 10
FIRST_WAIT_SECONDS = 1
_ABSOLUTE_PATH = re.compile(r"(?<![\w:/>])/[^\s:,'\"]+")


def notify(settings: Settings, failures: Sequence[Event]) -> None:
    """`text` is the field that Slack, Mattermost and the like display."""
    if not settings.webhook_url:
        return
    failures = [replace(event, text=_without_paths(event.text, settings)) for event in failures]
    body = {
        "text": "\n".join(["A nameatlas build failed.", *(event.cause for event in failures)]),
        "failures": [{"step": event.step, "cause": event.text} for event in failures],
        "current_release": Archive(settings.home).state().current,
    }
    retrying = Retrying(
        retry=retry_if_exception(may_pass),
        stop=stop_after_attempt(_ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT_SECONDS),
        reraise=True,
    )
    # The URL is a secret, and the library's messages quote it.
    try:
        retrying(_post, settings.webhook_url, body)
    except httpx.HTTPStatusError as error:
        raise NameAtlasError(f"the webhook answered with status {error.response.status_code}") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise NameAtlasError(f"the webhook could not be reached ({type(error).__name__})") from None


def _post(url: str, body: object) -> None:
    httpx.post(url, json=body, timeout=_TIMEOUT_SECONDS).raise_for_status()


def _without_paths(text: str, settings: Settings) -> str:
    """A chat channel has more readers than the machine. The known paths go first, as they may hold spaces."""
    files = [settings.folder / Path(str(entry.get("file"))).expanduser() for entry in settings.sources.values()]
    known = dict.fromkeys(files, "<its file>") | {settings.home: "<home>", settings.mirror: "<mirror>"}
    for path in sorted(filter(None, known), key=lambda path: -len(str(path))):
        text = text.replace(str(path), known[path])
    for file in files:
        text = text.replace(file.name, known[file])
    return _ABSOLUTE_PATH.sub("<path>", text)

"""Telling a team that a build failed."""

from collections.abc import Sequence

import httpx

from nameatlas.pipelines.events import Event
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.releases.archive import Archive
from nameatlas.warehouse.settings import Settings


def notify(settings: Settings, failures: Sequence[Event]) -> None:
    """`text` is the field that Slack, Mattermost and the like display."""
    if not settings.webhook_url:
        return
    body = {
        "text": "\n".join(["A nameatlas build failed.", *(event.cause for event in failures)]),
        "failures": [{"step": event.step, "cause": event.text} for event in failures],
        "current_release": Archive(settings.home).state().current,
    }
    # The URL is a secret, and the library's messages quote it.
    try:
        response = httpx.post(settings.webhook_url, json=body, timeout=10)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise NameAtlasError(f"the webhook could not be reached ({type(error).__name__})") from None
    if not response.is_success:
        raise NameAtlasError(f"the webhook answered with status {response.status_code}")

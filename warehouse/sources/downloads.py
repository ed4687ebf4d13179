"""Fetching one file over HTTP: with progress, timeouts, retries of what may pass, and a short memory of dead hosts."""

import sys
import time
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import httpx
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from nameatlas.warehouse.errors import MissingInputError, NameAtlasError

TIMEOUT = httpx.Timeout(20, connect=4)
ATTEMPTS = 3
FIRST_WAIT_SECONDS = 0.5
_PROGRESS_SECONDS = 2
_GIVE_UP_SECONDS = 120
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Host:
    """What this process has seen of one server, so that a dead one costs one wait rather than one a file."""

    def __init__(self) -> None:
        self.has_answered = False
        self.failed_files = 0
        self.given_up_until = 0.0
        self.cause = ""

    def may_pass(self, error: BaseException) -> bool:
        if isinstance(error, httpx.HTTPStatusError):
            return error.response.status_code in (408, 429) or error.response.is_server_error
        never_reached = isinstance(error, httpx.ConnectError | httpx.ProxyError | httpx.TimeoutException)
        return isinstance(error, httpx.RequestError) and (self.has_answered or not never_reached)

    def note_failure(self, error: httpx.HTTPError) -> None:
        self.cause = _cause(error)
        self.failed_files = self.failed_files + 1 if self.may_pass(error) else 0
        unreachable = isinstance(error, httpx.TransportError) and not self.has_answered
        if unreachable or self.failed_files >= 2:
            self.given_up_until = time.monotonic() + _GIVE_UP_SECONDS


_hosts: defaultdict[str, Host] = defaultdict(Host)


def is_url(origin: str) -> bool:
    return origin.startswith(("http://", "https://"))


def download(url: str, to: Path, label: str, conditions: Mapping[str, str] | None = None) -> dict[str, str] | None:
    """Returns the conditions for asking again, or None where the server says that those given still hold."""
    host = _hosts[urlsplit(url).netloc]
    if time.monotonic() < host.given_up_until:
        raise MissingInputError(f"can't download {url}: {host.cause}")
    retrying = Retrying(
        retry=retry_if_exception(host.may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(multiplier=FIRST_WAIT_SECONDS),
        reraise=True,
    )
    try:
        answer = retrying(_fetch, url, to, label, conditions or {}, host)
    except httpx.InvalidURL as error:
        raise NameAtlasError(f"{url} is not a valid URL: {error}") from error
    except httpx.HTTPError as error:
        host.note_failure(error)
        raise MissingInputError(f"can't download {url}: {host.cause}") from error
    host.failed_files = 0
    return answer


@cache
def _client() -> httpx.Client:
    return httpx.Client(follow_redirects=True, headers={"User-Agent": "nameatlas"})


def _fetch(url: str, to: Path, label: str, conditions: Mapping[str, str], host: Host) -> dict[str, str] | None:
    with _client().stream("GET", url, headers=conditions, timeout=TIMEOUT) as response:
        host.has_answered = True
        if conditions and response.status_code == httpx.codes.NOT_MODIFIED:
            return None
        response.raise_for_status()
        # A network's login page and a publisher's check for robots both come with a status of success.
        if response.status_code != httpx.codes.OK or "text/html" in response.headers.get("Content-Type", ""):
            raise MissingInputError(f"can't download {url}: the server sent a web page instead of the file")
        _save(response, to, label)
        return {ask: response.headers[given] for given, ask in _CONDITIONS.items() if given in response.headers}


def _save(response: httpx.Response, to: Path, label: str) -> None:
    length = response.headers.get("Content-Length", "")
    whole = f" of {int(length) / 1e6:.1f}" if length.isdigit() else ""
    shown_at = time.monotonic()
    with to.open("wb") as file:
        for chunk in response.iter_bytes():
            file.write(chunk)
            if time.monotonic() - shown_at > _PROGRESS_SECONDS:
                shown_at = time.monotonic()
                print(f"downloading {label}: {response.num_bytes_downloaded / 1e6:.1f}{whole} MB", file=sys.stderr)
    print(f"downloaded {label}: {to.stat().st_size / 1e6:.1f} MB", file=sys.stderr)


def _cause(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"the server answered {error.response.status_code} {error.response.reason_phrase}"
    return "the server timed out" if isinstance(error, httpx.TimeoutException) else str(error) or type(error).__name__

"""Fetching one file over HTTP: with progress, timeouts, and retries of what may pass."""

import ssl
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import truststore
from tenacity import RetryCallState, Retrying, retry_if_exception, wait_exponential

from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.sources.hosts import HOSTS, Host
from nameatlas.warehouse.sources.proxies import tidy_proxy_variables
from nameatlas.warehouse.steps.progress import say

TIMEOUT = httpx.Timeout(20, connect=4)
ATTEMPTS = 5
FIRST_CONTACT_ATTEMPTS = 2  # fewer, because a machine with no network pays them for every host
FIRST_WAIT_SECONDS = 1
_PROGRESS_SECONDS = 2
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class PassingFaultError(MissingInputError):
    """A server was busy, broken or out of reach, so asking again later may help."""


def is_url(origin: str) -> bool:
    return origin.startswith(("http://", "https://"))


def download(
    url: str, to: Path, label: str, conditions: Mapping[str, str] | None = None, https_only: bool = False
) -> dict[str, str] | None:
    """Returns the conditions for asking again, or None where the server says that those given still hold."""
    host = HOSTS[urlsplit(url).netloc]
    if host.is_out_of_reach:
        raise PassingFaultError(f"can't download {url}: {host.cause}")

    def is_hopeless(state: RetryCallState) -> bool:
        attempts = ATTEMPTS if host.has_answered else FIRST_CONTACT_ATTEMPTS
        return state.attempt_number >= attempts or host.is_out_of_reach

    wait = wait_exponential(multiplier=FIRST_WAIT_SECONDS)
    retrying = Retrying(retry=retry_if_exception(may_pass), stop=is_hopeless, wait=wait, reraise=True)
    try:
        answer = retrying(_fetch, url, to, label, conditions or {}, host, https_only)
    except httpx.InvalidURL as error:
        raise NameAtlasError(f"{url} is not a valid URL: {error}") from error
    except httpx.HTTPError as error:
        if not may_pass(error):
            raise MissingInputError(f"can't download {url}: {_cause(error)}") from error
        host.note_failed_file(_cause(error))
        raise PassingFaultError(f"can't download {url}: {host.cause}") from error
    host.failed_files = 0
    return answer


def may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in (408, 429) or error.response.is_server_error
    return isinstance(error, httpx.TransportError | httpx.DecodingError)


@cache
def _client() -> httpx.Client:
    tidy_proxy_variables()
    certificates = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the system's, where a company adds its own
    try:
        return httpx.Client(follow_redirects=True, headers={"User-Agent": "nameatlas"}, verify=certificates)
    except (ValueError, httpx.InvalidURL) as error:
        # The library's message would quote the proxy's user name.
        raise NameAtlasError(
            "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or NO_PROXY can't be read. Write a proxy as http://host:port or "
            "socks5://host:port, and NO_PROXY as host names with commas between them"
        ) from error


def _fetch(
    url: str, to: Path, label: str, conditions: Mapping[str, str], host: Host, https_only: bool
) -> dict[str, str] | None:
    if wait := host.asked_wait:
        say(f"waiting {wait:.0f} s for {label}, as the server asks")
        time.sleep(wait)
    with _client().stream("GET", url, headers=conditions, timeout=TIMEOUT) as response:
        host.note_answer(response)
        if https_only and any(each.url.scheme != "https" for each in (*response.history, response)):
            raise MissingInputError(f"can't download {url}: it redirects to an address that is not https")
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
                say(f"downloading {label}: {response.num_bytes_downloaded / 1e6:.1f}{whole} MB")
    say(f"downloaded {label}: {to.stat().st_size / 1e6:.1f} MB")


def _cause(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"the server answered {error.response.status_code} {error.response.reason_phrase}"
    return "the server timed out" if isinstance(error, httpx.TimeoutException) else str(error) or type(error).__name__

"""Downloading a source, and when a server falters, trying everything that was lost once more."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources import hosts
from nameatlas.warehouse.sources.cache import Cache
from nameatlas.warehouse.sources.catalogue import catalogue, exclusion
from nameatlas.warehouse.sources.downloads import PassingFaultError
from nameatlas.warehouse.sources.pins import editions
from nameatlas.warehouse.sources.reading import LocalFile
from nameatlas.warehouse.sources.source import Source
from nameatlas.warehouse.steps.progress import say

PAUSE_SECONDS = 10
# Long enough for a build's other steps to ask, and short enough for a worker's next build to start afresh.
_REMEMBERED_SECONDS = 600


@dataclass
class _Losses:
    """The causes, by source id, of what both passes lost."""

    causes: dict[str, str] = field(default_factory=dict)
    until: float = 0


_losses = _Losses()
# Steps run side by side, but most files come from one server, which answers a burst with 429.
one_download_at_a_time = threading.Lock()


def downloaded(source: Source, settings: Settings) -> list[LocalFile]:
    with one_download_at_a_time:
        return _downloaded(source, settings)


def _downloaded(source: Source, settings: Settings) -> list[LocalFile]:
    if time.time() > _losses.until:
        try:
            return _get(source, settings)
        except PassingFaultError as error:
            _losses.causes = _two_passes(source, str(error), settings)
            _losses.until = time.time() + _REMEMBERED_SECONDS
    if not (cause := _losses.causes.get(source.id)):
        return _get(source, settings)
    is_pinned = source.second_address_hash or any(each.pinned for each in editions(source, settings.home))
    # A first release is the baseline of every later one, and no earlier release would notice what it lacks.
    if is_pinned and hosts.has_network() and not settings.release.exists():
        raise NameAtlasError(f"{cause}. What was fetched is kept: build again, or exclude {source.id}")
    raise MissingInputError(cause)


def forget_network_faults() -> None:
    _losses.until, _losses.causes = 0, {}
    hosts.HOSTS.clear()


def _get(source: Source, settings: Settings) -> list[LocalFile]:
    cache = Cache(source, settings.home)
    return [cache.get(edition) for edition in editions(source, settings.home)]


def _two_passes(faltered: Source, cause: str, settings: Settings) -> dict[str, str]:
    wanted = {each.id: each for each in catalogue(settings) if each.files and not exclusion(each, settings)}
    others = [source for source in wanted.values() if source.id != faltered.id]
    lost = {faltered.id: cause} | _lost_of(others, settings)
    say(f"{len(lost)} source(s) could not be downloaded: trying again in {PAUSE_SECONDS} s")
    time.sleep(PAUSE_SECONDS)
    hosts.give_hosts_another_chance()
    # With no network, one more silence says enough.
    if not hosts.has_network() and _lost_of([faltered], settings) and not hosts.has_network():
        return lost
    return _lost_of([wanted[source_id] for source_id in lost], settings)


def _lost_of(sources: Iterable[Source], settings: Settings) -> dict[str, str]:
    lost = {}
    for source in sources:
        try:
            _get(source, settings)
        except PassingFaultError as error:
            lost[source.id] = str(error)
        except NameAtlasError:
            pass  # its own step meets this again, and reports it
    return lost

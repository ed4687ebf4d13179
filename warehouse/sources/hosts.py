"""What this process has seen of each server, so that a dead or busy one costs one wait rather than one a file."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx

# A server that asks for a longer pause than this is left alone for this build.
LONGEST_WAIT_SECONDS = 120
_GIVE_UP_SECONDS = 120
_FAILED_FILES_TO_GIVE_UP = 2


@dataclass
class Host:
    has_answered: bool = False
    failed_files: int = 0  # in a row
    given_up_until: float = 0
    busy_until: float = 0  # by its own Retry-After
    cause: str = ""

    @property
    def asked_wait(self) -> float:
        return max(self.busy_until - time.time(), 0)

    @property
    def is_out_of_reach(self) -> bool:
        return time.time() < self.given_up_until or self.asked_wait > LONGEST_WAIT_SECONDS

    def note_answer(self, response: httpx.Response) -> None:
        self.has_answered = True
        text = response.headers.get("Retry-After", "") if response.is_error else ""
        with suppress(ValueError):  # it is a number of seconds, a date, or absent
            self.busy_until = time.time() + int(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp()

    def note_failed_file(self, cause: str) -> None:
        self.cause = cause
        self.failed_files += 1
        if not self.has_answered or self.failed_files >= _FAILED_FILES_TO_GIVE_UP:
            self.given_up_until = time.time() + _GIVE_UP_SECONDS


HOSTS: defaultdict[str, Host] = defaultdict(Host)


def has_network() -> bool:
    return any(host.has_answered for host in HOSTS.values())


def give_hosts_another_chance() -> None:
    for host in HOSTS.values():
        host.failed_files, host.given_up_until = 0, 0

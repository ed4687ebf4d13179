"""Proxy variables as people write them, put in the forms that httpx takes."""

import os
import re


def tidy_proxy_variables() -> None:
    """In the environment, because the webhook and the Ollama client read them there too."""
    for name, value in os.environ.items():
        if name.lower() == "no_proxy":
            os.environ[name] = ",".join(filter(None, map(_exempt_host, re.split(r"[,;\s]+", value))))
        elif name.lower() in ("http_proxy", "https_proxy", "all_proxy"):
            os.environ[name] = re.sub("^socks://", "socks5://", value)


def _exempt_host(entry: str) -> str:
    """httpx fails on an IPv6 address in brackets or with a prefix length, and never matches `*.example.org`."""
    if address := re.fullmatch(r"\[(.*)\](?::\d+)?|(.*:.*:.*)/\d+", entry):
        return address[1] or address[2]
    return re.sub(r"^\*\.", ".", entry)

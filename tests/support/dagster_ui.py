"""Talking to a Dagster web server that a test started."""

import httpx
from support.toy_runs import eventually, is_listening


def graphql(port, text):
    answer = httpx.post(f"http://127.0.0.1:{port}/graphql", json={"query": text}, timeout=120, trust_env=False).json()
    assert "errors" not in answer, answer
    return answer["data"]


def wait_for_ui(port):
    eventually(lambda: is_listening(port))
    assert graphql(port, "{ assetNodes { id } }")["assetNodes"], "the code location did not load"

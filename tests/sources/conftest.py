import threading
import time
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources import catalogue, downloads, second_pass
from nameatlas.warehouse.sources.completeness import describe_edition
from nameatlas.warehouse.sources.source import Layout, Source


class Publisher(ThreadingHTTPServer):
    """Serves `files` on loopback. Each request first uses up one of `faults`: a status code or a way to go wrong."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.faults, self.answers, self.retry_after = {}, [], [], None

    def url(self, name):
        return f"http://127.0.0.1:{self.server_port}/{name}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = self.server.files.get(self.path[1:], b"")
        tag = f'"{sha256(body).hexdigest()}"'
        status = 404 if not body else 304 if self.headers["If-None-Match"] == tag else 200
        self.server.answers.append(fault or status)
        if fault == "silence":
            time.sleep(0.5)
        if fault in ("silence", "hang up"):
            return
        self.send_response(fault if isinstance(fault, int) else status)
        self.send_header("ETag", tag)
        if self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Content-Type", "text/html" if fault == "web page" else "text/csv")
        if fault != "cut without length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if status == 200:
            self.wfile.write(body[: len(body) // 2] if str(fault).startswith("cut") else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publisher(monkeypatch):
    monkeypatch.setattr(downloads, "FIRST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(downloads, "TIMEOUT", httpx.Timeout(5))
    monkeypatch.setattr(second_pass, "PAUSE_SECONDS", 0)
    downloads._client.cache_clear()
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
    second_pass.forget_network_faults()


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "mirror").mkdir()
    return Settings(home=tmp_path / "home", mirror=tmp_path / "mirror", folder=tmp_path)


@pytest.fixture
def listing():
    """Makes the bytes of a list of births with that many rows."""
    return lambda rows, stem="Name": b"name,sex,n\n" + "".join(f"{stem}{n},F,{n + 10}\n" for n in range(rows)).encode()


@pytest.fixture
def only_source(tmp_path, monkeypatch, publisher):
    """Makes `town`, whose files are served by `publisher`, the whole catalogue, so that no other host is asked."""

    def make(files, pinned=True, part="", **entry):
        editions = []
        for name, content in files.items():
            publisher.files[name] = content
            (tmp_path / name).write_bytes(content)
            edition = describe_edition(tmp_path / name, content.count(b"\n") - 1, publisher.url(name))
            editions.append(edition.model_copy(update={"pinned": pinned}))
        source = Source(
            id="town",
            about="Births.",
            publisher="A town",
            licence="CC0",
            kind="births",
            layout=Layout(part=part, sex="sex", count="n"),
            files=editions,
            **entry,
        )
        monkeypatch.setattr(catalogue, "_built_in", lambda: (source,))
        return source

    return make


@pytest.fixture
def put(settings):
    """Writes a file into the mirror."""

    def write(source_id, name, content):
        path = settings.mirror / source_id / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write

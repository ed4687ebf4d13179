"""The hub's own client, against a hub on loopback."""

import threading
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from support.feature_world import NAMES, run_steps, write_inputs, write_model

from nameatlas.assets.embedding_choice import identify_model
from nameatlas.cli.release_display import plain_console, show_next_steps
from nameatlas.warehouse.settings import Settings

FIRST, SECOND = "a" * 40, "b" * 40


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        revision, file = self.path.partition("/resolve/")[2].split("/", 1)
        revision = self.server.main if revision == "main" else revision
        self.body = (self.server.folder / revision / file).read_bytes()
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.body)))
        if self.server.status == 200:
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", sha256(self.body).hexdigest())
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    for seed, revision in enumerate((FIRST, SECOND)):
        write_model(tmp_path / revision, seed=seed)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.main, server.status = tmp_path, FIRST, 200
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_revision_first_fetched_stays_until_its_pin_is_deleted(hub, tmp_path, monkeypatch):
    settings = Settings.load(embedding_model="team/model")
    first = identify_model(settings)
    hub.main = SECOND
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "another cache"))
    assert identify_model(settings) == first
    (settings.home / "pins/embedding-models.json").unlink()
    assert identify_model(settings).identity != first.identity


def test_a_refusal_is_named_and_the_small_model_suggested(hub, capsys):
    hub.status, settings = 403, Settings.load()
    write_inputs(settings, NAMES[:5])
    records = run_steps(settings, "embedding_model")
    assert records["embedding_model"].absent.endswith("huggingface.co: the server answered 403 Forbidden")
    release = SimpleNamespace(tables={}, parts={}, records=records)
    show_next_steps(plain_console(), settings, release)
    assert "  NAMEATLAS_EMBEDDING_MODEL=Xenova/all-MiniLM-L6-v2 nameatlas build features" in capsys.readouterr().out
    show_next_steps(plain_console(), replace(settings, embedding_engine="ollama"), release)
    assert "NAMEATLAS_EMBEDDING_ENGINE=onnx NAMEATLAS_EMBEDDING_MODEL=" in capsys.readouterr().out

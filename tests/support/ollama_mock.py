"""A server that speaks Ollama's API and fails on demand."""

import json
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        models = [{"model": f"{self.server.model}:latest", "digest": self.server.digest}]
        self._answer(200, {"version": "0.24.0"} if self.path == "/api/version" else {"models": models})

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        if len(self.server.embedded) >= self.server.hangs_up_after:
            return
        if any(map(self.server.fails_on, texts)):
            self._answer(500, {"error": "unsupported value: NaN"})
            return
        self.server.embedded += texts
        vectors = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=self.server.width) for text in texts]
        self._answer(200, {"embeddings": [(vector / np.linalg.norm(vector)).tolist() for vector in vectors]})

    def _answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def mock_ollama(model="tiny", width=8):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.model, server.width, server.digest, server.embedded = model, width, "abc", []
        server.fails_on, server.hangs_up_after = lambda text: False, float("inf")
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

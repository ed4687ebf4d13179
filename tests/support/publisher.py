"""A publisher of name lists, on loopback."""

import threading
import time
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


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


@contextmanager
def running_publisher():
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

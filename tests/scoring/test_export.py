"""One person builds, and everyone scores: `export`, and `--release` as a path or a URL."""

import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest
from support.mirror import DRIFTING_NAME, MALE_NAME, SPLIT_NAME

import nameatlas
from nameatlas.cli.main import main
from nameatlas.warehouse.files import file_sha256
from nameatlas.warehouse.sources import downloads
from nameatlas.warehouse.sources.hosts import HOSTS


@pytest.fixture(scope="module")
def exported(small_release, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "names.duckdb"
    assert main(["export", str(path), "--release", str(small_release.release)]) == 0
    return path


@pytest.fixture
def colleague(run, monkeypatch, tmp_path):
    """Runs commands in a home that has no release."""
    monkeypatch.setenv("NAMEATLAS_HOME", str(tmp_path / "bare"))
    return run


def test_duckdb_alone_gets_the_releases_answers_from_an_export(exported, released):
    with nameatlas.connect() as release:
        names = [name for (name,) in release.sql("SELECT DISTINCT name_key FROM predictions").fetchall()]
    names += [f"Dr. {SPLIT_NAME} Doe", f"DOE, {DRIFTING_NAME}", "Zorbéline", "J. K."]
    people = pd.DataFrame(product(names, ["IT", "US", "JP", None]), columns=["name", "country"]).assign(birth_year=1930)
    with duckdb.connect(exported, read_only=True) as alone:
        found = alone.sql("FROM score('people')").pl()
    assert found[:, 3:].equals(nameatlas.predict(pl.DataFrame(people))[:, 3:])


@pytest.mark.parametrize(
    "command",
    [
        ["predict", "people.csv"],
        ["share", "people.csv"],
        ["evaluate", "people.csv", "--truth", "sex"],
        ["lookup", SPLIT_NAME, "--country", "IT"],
        ["cite"],
        ["sql", f"SELECT maleness('{SPLIT_NAME}', 'DE')"],
    ],
    ids=lambda command: command[0],
)
def test_each_command_takes_a_release(colleague, small_release, exported, monkeypatch, command):
    Path("people.csv").write_text(f"who,sex\n{MALE_NAME} Doe,M\n{SPLIT_NAME} Poe,F\n")  # found by its contents
    expected = colleague(*command, "--release", small_release.release)
    monkeypatch.setenv("NAMEATLAS_RELEASE", str(exported))
    assert colleague(*command) == expected and expected.status == 0


def test_an_export_explains_all_but_the_sources_rows(exported, released):
    full, short = (nameatlas.explain(SPLIT_NAME, "IT", release=each) for each in (released, exported))
    is_source = pl.col("step").str.starts_with("source")
    assert short.filter(~is_source).equals(full.filter(~is_source))
    assert "An export leaves" in short.filter(is_source)["detail"].item()


def test_export_replaces_only_an_earlier_export(run, exported, released):
    Path("notes.txt").write_text("mine")
    with duckdb.connect(shutil.copy(exported, "added.duckdb")) as added:
        added.execute("CREATE TABLE mine AS SELECT 1")
    for path in (Path("notes.txt"), Path("added.duckdb"), released):
        before = file_sha256(path)
        assert "choose another name" in run("export", path).err and file_sha256(path) == before
    assert run("export", shutil.copy(exported, "again.duckdb")).status == 0
    assert "copy it" in run("export", "other.duckdb", "--release", exported).err


@pytest.mark.parametrize(
    ("release", "cause"),
    [
        ("none.duckdb", "no release at"),
        (__file__, "no release at"),
        ("http://127.0.0.1/a", "https://"),
        ("https://127.0.0.1/a#sha256=0", "64"),
    ],
    ids=["absent", "text", "http", "short hash"],
)
def test_a_release_that_cannot_be_is_named(run, release, cause):
    assert cause in run("lookup", "Ada", "--release", release).err


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(200 if self.server.body else 404)
        self.send_header("Content-Length", str(len(self.server.body)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


class Redirects(Files):
    def do_GET(self):
        self.send_response(302)
        self.send_header("Location", self.server.target)
        self.send_header("Content-Length", "0")
        self.end_headers()


@pytest.fixture
def server(exported, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "FIRST_WAIT_SECONDS", 0.01)
    downloads._client.cache_clear()
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as files:
        files.socket = tls.wrap_socket(files.socket, server_side=True)
        files.body, files.requests = exported.read_bytes(), 0
        files.url = f"https://jo:secret@127.0.0.1:{files.server_port}/names.duckdb?token=secret"
        threading.Thread(target=files.serve_forever, args=(0.01,), daemon=True).start()
        yield files
        files.shutdown()
    downloads._client.cache_clear()
    HOSTS.clear()


@pytest.mark.services
@pytest.mark.parametrize("is_pinned", [False, True])
def test_a_url_is_fetched_once(colleague, server, exported, is_pinned):
    url = server.url + f"#sha256={file_sha256(exported)}" * is_pinned
    first = colleague("lookup", SPLIT_NAME, "--country", "IT", "--release", url)
    assert first.column("perceived_gender") == ["male"] and "secret" not in first.err
    assert nameatlas.predict([MALE_NAME], release=url)["perceived_gender"].item() == "male"
    assert server.requests == 1


@pytest.mark.services
def test_only_a_whole_release_is_kept(colleague, server, exported, tmp_path):
    whole = server.body
    with duckdb.connect(exported, read_only=True) as file:
        [(block,)] = file.sql("SELECT max(block_id) FROM pragma_storage_info('_na_weights')").fetchall()
    at = block * 256 * 1024 + 20_000
    for body, pin, cause in [
        (whole[: len(whole) // 2], "", "damaged"),
        (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], "", "damaged"),
        (b"name\nAda\n", "", "not a file that"),
        (whole, f"#sha256={'0' * 64}", file_sha256(exported)),
        (b"", "", "404"),
    ]:
        server.body = body
        outcome = colleague("lookup", MALE_NAME, "--release", server.url + pin)
        assert outcome.status == 1 and cause in outcome.err and "secret" not in outcome.err
        assert not list((tmp_path / "bare").rglob("*.duckdb"))


@pytest.mark.services
def test_a_server_must_be_trusted(colleague, server, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate" in colleague("lookup", MALE_NAME, "--release", server.url).err


@pytest.mark.services
def test_a_redirect_may_not_leave_https(colleague, server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as plain:
        plain.body, plain.requests = server.body, 0
        threading.Thread(target=plain.handle_request, daemon=True).start()
        server.RequestHandlerClass, server.target = Redirects, f"http://127.0.0.1:{plain.server_port}/"
        assert "not https" in colleague("lookup", MALE_NAME, "--release", server.url).err

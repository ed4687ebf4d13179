"""A first build behind a busy server, a proxy or a company's certificates, or with no network at all."""

import io
import ssl
import subprocess
import threading
import time
import zipfile
from dataclasses import replace
from email.utils import formatdate

import pytest
from support.source_rows import raw_rows
from support.toy_runs import free_port

from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.sources import catalogue, downloads, second_pass
from nameatlas.warehouse.sources.archives import members_hash
from nameatlas.warehouse.sources.updates import refresh_unpinned

TOWNS = ["town0", "town1", "town2", "town3"]


@pytest.fixture
def online(settings):
    return replace(settings, mirror=None)


@pytest.fixture
def towns(only_source, listing, monkeypatch):
    """Makes a catalogue of several pinned sources on one server."""

    def make():
        sources = [only_source({f"{town}.csv": listing(5, town)}).model_copy(update={"id": town}) for town in TOWNS]
        monkeypatch.setattr(catalogue, "_built_in", lambda: sources)

    return make


def outcomes(settings):
    """What one build would make of each source."""

    def outcome(town):
        try:
            return raw_rows(settings, town).height and "loaded"
        except NameAtlasError as error:
            return "left out" if isinstance(error, MissingInputError) else "failed"

    second_pass.forget_network_faults()
    return [outcome(town) for town in TOWNS]


@pytest.mark.parametrize(
    "faults", [[429] * 2 * downloads.ATTEMPTS, ["hang up"] * downloads.FIRST_CONTACT_ATTEMPTS], ids=["busy", "down"]
)
def test_a_second_pass_fetches_what_the_first_lost(online, towns, publisher, faults):
    towns()
    publisher.faults = list(faults)
    assert outcomes(online) == ["loaded"] * 4
    assert publisher.answers == faults + [200] * 4


def test_a_first_build_that_loses_pinned_sources_fails_and_keeps_the_rest(online, towns, publisher):
    towns()
    publisher.faults = [None, *[503] * 99]
    assert outcomes(online) == ["loaded", "failed", "failed", "failed"]
    publisher.faults, publisher.answers = [], []
    assert outcomes(online) == ["loaded"] * 4
    assert publisher.answers == [200] * 3


def test_a_later_build_or_an_unpinned_source_goes_without(online, towns, only_source, listing, publisher):
    publisher.faults = [503] * 99
    only_source({"a.csv": listing(5)}, pinned=False)
    with pytest.raises(MissingInputError, match="503"):
        raw_rows(online, "town")
    towns()
    online.release.touch()
    assert outcomes(online) == ["left out"] * 4


def test_with_no_network_every_source_is_left_out(online, towns, publisher, monkeypatch):
    monkeypatch.setattr(publisher, "server_port", free_port())
    towns()
    assert outcomes(online) == ["left out"] * 4


def test_a_retry_waits_as_long_as_the_server_asks(publisher, tmp_path):
    publisher.files["a"], publisher.faults, publisher.retry_after = b"a", [429], "1"
    started = time.monotonic()
    downloads.download(publisher.url("a"), tmp_path / "a", "a")
    assert time.monotonic() - started >= 1
    assert publisher.answers == [429, 200]


@pytest.mark.parametrize("retry_after", ["3600", formatdate(time.time() + 86400, usegmt=True)], ids=["seconds", "date"])
def test_a_server_that_asks_for_a_long_pause_is_not_asked_again(online, towns, publisher, retry_after):
    towns()
    publisher.faults, publisher.retry_after = [429], retry_after
    assert outcomes(online) == ["failed"] * 4
    assert publisher.answers == [429]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_refused_source_comes_from_its_copy_whose_members_are_pinned(online, only_source, listing, publisher):
    copy = {"second_address": publisher.url("copy.zip"), "second_address_hash": members_hash({"y.csv": listing(9)})}
    only_source({"a.zip": b"\n\n"}, pinned=False, part=r"y\.csv$", **copy)
    del publisher.files["a.zip"]
    publisher.files["copy.zip"] = zipped({"commit/y.csv": listing(8)})
    with pytest.raises(MissingInputError, match=r"404.*second address.*don't match their pin"):
        raw_rows(online, "town")
    publisher.files["copy.zip"] = zipped({"commit/y.csv": listing(9).replace(b"\n", b"\r\n"), "commit/README": "Hi"})
    assert raw_rows(online, "town").height == 9
    publisher.files = {"a.zip": zipped({"y.csv": listing(10)})}
    assert raw_rows(online, "town").height == 9
    assert refresh_unpinned(online) == ["town"]
    assert raw_rows(online, "town").height == 10


def test_proxy_variables_as_people_write_them(publisher, tmp_path, monkeypatch):
    """The publisher stands in for the proxy, which is asked for the whole URL."""
    url = f"http://127.0.0.1:{free_port()}/a"
    publisher.files[url[1:]] = b"through the proxy"
    monkeypatch.setenv("http_proxy", f"127.0.0.1:{publisher.server_port}")
    monkeypatch.setenv("all_proxy", f"socks://127.0.0.1:{free_port()}/")
    monkeypatch.setenv("no_proxy", "[::1], [::1]:80 fe80::/10,*.example.org,10.0.0.0/8")
    downloads.download(url, tmp_path / "a", "a")
    assert (tmp_path / "a").read_bytes() == b"through the proxy"


@pytest.mark.services
def test_a_certificate_is_trusted_only_once_the_system_has_it(publisher, tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with type(publisher)() as server:
        server.socket, server.files["a"] = context.wrap_socket(server.socket, server_side=True), b"a"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = server.url("a").replace("http", "https")
        with pytest.raises(MissingInputError, match="certificate"):
            downloads.download(url, tmp_path / "a", "a")
        second_pass.forget_network_faults()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        downloads.download(url, tmp_path / "a", "a")
        server.shutdown()
    assert (tmp_path / "a").read_bytes() == b"a"

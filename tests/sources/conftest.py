import httpx
import pytest
from support.publisher import running_publisher

from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.sources import catalogue, downloads, second_pass
from nameatlas.warehouse.sources.completeness import describe_edition
from nameatlas.warehouse.sources.source import Layout, Source


@pytest.fixture
def publisher(monkeypatch):
    monkeypatch.setattr(downloads, "FIRST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(downloads, "TIMEOUT", httpx.Timeout(5))
    monkeypatch.setattr(second_pass, "PAUSE_SECONDS", 0)
    downloads._client.cache_clear()
    with running_publisher() as server:
        yield server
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

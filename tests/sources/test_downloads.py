import shutil
from dataclasses import replace

import httpx
import pytest
from support.source_rows import raw_rows

from nameatlas.assets.sources import _raw_step
from nameatlas.warehouse.errors import MissingInputError, NameAtlasError
from nameatlas.warehouse.sources import downloads
from nameatlas.warehouse.sources.obtain import obtain
from nameatlas.warehouse.sources.updates import refresh_unpinned

pinned_or_not = pytest.mark.parametrize("pinned", [True, False], ids=["pinned", "unpinned"])


@pytest.fixture
def online(settings):
    return replace(settings, mirror=None)


@pinned_or_not
def test_a_file_is_downloaded_once(online, only_source, listing, publisher, capsys, pinned):
    only_source({"a.csv": listing(50)}, pinned)
    assert raw_rows(online, "town").height == raw_rows(online, "town").height == 50
    assert publisher.answers == [200]
    assert "town/a.csv" in capsys.readouterr().err


@pinned_or_not
@pytest.mark.parametrize("fault", [503, 429, "hang up", "cut", "cut without length"])
def test_a_passing_fault_is_retried(online, only_source, listing, publisher, pinned, fault):
    only_source({"a.csv": listing(50)}, pinned)
    publisher.faults = [fault]
    assert raw_rows(online, "town").height == 50
    assert publisher.answers == [fault, 200]


@pytest.mark.parametrize(("fault", "cause"), [(404, "404"), (403, "403"), ("web page", "a web page")])
def test_a_refusal_is_not_retried(online, only_source, listing, publisher, fault, cause):
    only_source({"a.csv": listing(5)})
    publisher.faults = [fault]
    with pytest.raises(MissingInputError, match=cause):
        raw_rows(online, "town")
    assert publisher.answers == [fault]
    assert raw_rows(online, "town").height == 5


@pytest.mark.parametrize(
    ("fault", "requests"), [("silence", downloads.FIRST_CONTACT_ATTEMPTS), (500, 2 * downloads.ATTEMPTS)]
)
def test_a_dead_host_is_not_asked_for_every_file(publisher, tmp_path, monkeypatch, fault, requests):
    monkeypatch.setattr(downloads, "TIMEOUT", httpx.Timeout(0.3))
    publisher.faults = [fault] * 100
    for number in range(20):
        with pytest.raises(MissingInputError, match=r"timed out|500"):
            downloads.download(publisher.url(number), tmp_path / "file", "file")
    assert len(publisher.answers) == requests


def test_an_unpinned_download_that_cannot_be_read_is_missing_and_not_kept(online, only_source, listing, publisher):
    only_source({"a.csv": listing(5)}, pinned=False)
    publisher.files["a.csv"] = listing(5).replace(b"sex", b"kind")
    with pytest.raises(MissingInputError, match=r"source town: http.*no column 'sex'"):
        raw_rows(online, "town")
    assert not list(online.home.rglob("*.csv"))


def test_other_bytes_than_the_pin_are_refused_and_not_kept(online, only_source, listing, publisher):
    only_source({"a.csv": listing(5)})
    publisher.files["a.csv"] = listing(6)
    with pytest.raises(NameAtlasError, match=r"source town: .*doesn't match its pin.*sources update town"):
        raw_rows(online, "town")
    assert not list(online.home.rglob("*.csv"))


@pinned_or_not
def test_a_corrupt_cached_file_is_downloaded_again(online, only_source, listing, pinned):
    source = only_source({"a.csv": listing(50)}, pinned)
    obtain(source, online)[0].path.write_bytes(listing(49))
    assert raw_rows(online, "town").height == 50


def test_looking_for_changes_fetches_nothing(online, only_source, listing, publisher):
    step = _raw_step(only_source({"a.csv": listing(50)}, pinned=False))
    record, _ = step.run(online)
    assert step.would_keep(record, online)
    assert not step.would_keep(record, replace(online, refresh=True))
    shutil.rmtree(online.home / "downloads")
    assert not step.would_keep(record, online)
    assert publisher.answers == [200]


def test_a_refresh_asks_conditionally_and_takes_a_new_edition(online, only_source, listing, publisher):
    only_source({"a.csv": listing(50)}, pinned=False)
    raw_rows(online, "town")
    assert refresh_unpinned(online) == []
    assert publisher.answers == [200, 304]
    publisher.files["a.csv"] = listing(60)
    assert raw_rows(online, "town").height == 50
    assert refresh_unpinned(online) == ["town"]
    assert raw_rows(online, "town").height == 60
    assert len(list(online.home.rglob("a.csv"))) == 1


@pytest.mark.parametrize(
    "served", [b"", b"name,sex,n\nAl,M,5\n", b"who,sex,n\nAl,M,5\n"], ids=["gone", "cut", "renamed"]
)
def test_a_refresh_keeps_the_old_file_when_the_new_is_bad(online, only_source, listing, publisher, capsys, served):
    only_source({"a.csv": listing(50)}, pinned=False)
    raw_rows(online, "town")
    publisher.files["a.csv"] = served
    assert refresh_unpinned(online) == []
    assert "town was not refreshed" in capsys.readouterr().err
    assert raw_rows(online, "town").height == 50


def test_a_refresh_leaves_pinned_and_excluded_sources_alone(online, only_source, listing, publisher):
    only_source({"a.csv": listing(5)})
    assert refresh_unpinned(online) == []
    only_source({"a.csv": listing(5)}, pinned=False)
    assert refresh_unpinned(replace(online, exclude=("town",))) == publisher.answers == []

import pytest
from playwright.sync_api import expect
from starlette.testclient import TestClient
from support.browser_app import chromium, running_app
from support.feature_world import NAMES, write_release

from nameatlas.ranker.choices import ChoiceStore
from nameatlas.warehouse.settings import Settings
from nameatlas.web.server import create_app


@pytest.fixture
def settings():
    return Settings.load()


@pytest.fixture
def client(settings):
    return TestClient(create_app(settings), base_url="http://127.0.0.1:8750")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def features_app(tmp_path_factory):
    home = tmp_path_factory.mktemp("features")
    write_release(Settings.load(home=home), names=[*NAMES, "Léo", "Lou-Anne"])
    with running_app(home) as address:
        yield home, address


@pytest.fixture
def url(features_app, monkeypatch):
    """The page on a release of features alone, with no profile yet."""
    home, address = features_app
    monkeypatch.setenv("NAMEATLAS_HOME", str(home))
    for profile in (store := ChoiceStore(home)).profiles():
        store.delete(profile)
    return address


@pytest.fixture
def tabs(browser):
    """Tabs of one browser. None may raise a script error, break the content policy or reach for another host."""
    problems = []
    own = ("http://127.0.0.1:", "blob:http://127.0.0.1:", "data:")
    with browser.new_context() as context:
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("dialog", lambda dialog: (problems.append(dialog), dialog.accept()))
        context.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
        context.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        yield context
    assert problems == []


@pytest.fixture
def page(tabs):
    return tabs.new_page()

import pytest
from starlette.testclient import TestClient

from nameatlas.warehouse.settings import Settings
from nameatlas.web.server import create_app


@pytest.fixture
def settings():
    return Settings.load()


@pytest.fixture
def client(settings):
    return TestClient(create_app(settings), base_url="http://127.0.0.1:8750")

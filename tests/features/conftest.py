import pytest
from support.feature_world import write_release

from nameatlas.warehouse.settings import Settings


@pytest.fixture
def released():
    """The test's own home, with a release of invented names."""
    return write_release(Settings.load())

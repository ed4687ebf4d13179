import pytest

import nameatlas


@pytest.fixture(scope="module")
def release(small_release):
    with nameatlas.connect(small_release.release) as connection:
        yield connection

import os
import signal

import pytest


def _isolate(patch, folder):
    for name in [name for name in os.environ if name.startswith("NAMEATLAS_") and "_TEST_" not in name]:
        patch.delenv(name)
    patch.delenv("DAGSTER_HOME", raising=False)
    (folder / "mirror").mkdir()
    patch.setenv("NAMEATLAS_HOME", str(folder / "home"))
    patch.setenv("NAMEATLAS_MIRROR", str(folder / "mirror"))


def pytest_configure():
    # A shell's background job ignores SIGINT. Dagster would copy that to SIGTERM, and no child could be stopped.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_make_parametrize_id(val, argname):
    """A packed file holds the time of day, and every worker must give a test the same id."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def isolated_session(tmp_path_factory):
    """Fixtures of any scope see an empty home and mirror, and never the `nameatlas.toml` of the checkout."""
    folder = tmp_path_factory.mktemp("session")
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, folder)
        patch.chdir(folder)
        yield


@pytest.fixture(autouse=True)
def isolated_test(tmp_path_factory, monkeypatch):
    _isolate(monkeypatch, tmp_path_factory.mktemp("isolated"))


@pytest.fixture(scope="session")
def small_release(tmp_path_factory, isolated_session):
    """The settings of a small world whose predictions are built and published. Copy its home before changing it."""
    from support.mirror import small_settings

    from nameatlas.pipelines.build import build

    settings = small_settings(tmp_path_factory.mktemp("small world"))
    build(settings, ["predictions"]).raise_on_failure()
    return settings

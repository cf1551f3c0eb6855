"""Fixtures. Every test is kept away from the user's own cache and settings."""

import pytest

from tests.support import SUM_PROBLEM, Space


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
        for name in ("CACHE_SIZE", "REQUIRE_SANDBOX", "TIME_FACTOR", "TRACEBACK"):
            patch.delenv(f"HARNESS_{name}", raising=False)
        yield


@pytest.fixture
def space(tmp_path, monkeypatch, capsys):
    """An empty folder as the current one, in which commands can be run."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return Space(folder, capsys)


@pytest.fixture
def good(space):
    """A workspace with a small, sound problem, `sum`, for a test to break one thing in."""
    space.write(SUM_PROBLEM)
    return space


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """A cache that starts empty."""
    monkeypatch.setenv("HARNESS_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"

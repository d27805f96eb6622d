"""For the tests and for the examples in docstrings alike: keep away from the user's own files."""

import pytest


def _use_home(patch, folder):
    patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    patch.setenv("XDG_DATA_HOME", str(folder / "data"))
    patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(folder))


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        _use_home(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture
def new_home(tmp_path, monkeypatch):
    """An empty cache, and no installed voices."""
    _use_home(monkeypatch, tmp_path / "home")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _examples_work_in_an_empty_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))

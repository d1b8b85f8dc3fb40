import pytest

from tests.support.menus import open_menu


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data/highball")
    monkeypatch.setattr("menu.children.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr("menu.hub.settings_folder", lambda: tmp_path / "config/highball")


@pytest.fixture
def menu(qtbot, monkeypatch):
    return open_menu(qtbot, monkeypatch)

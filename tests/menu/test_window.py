import pytest

from menu.window import MenuWindow
from runactivity.formats.problems import Problems
from runactivity.settings.store import load_settings
from tests.support.layouts import plain_line, write_activity

PATIENCE_MS = 120_000


def names(widget):
    return [widget.item(row).text() for row in range(widget.count())]


@pytest.fixture
def menu(qtbot):
    window = MenuWindow()
    qtbot.addWidget(window)
    window.show()
    qtbot.waitUntil(lambda: window.routes.count() == 1, timeout=PATIENCE_MS)
    return window


def test_the_built_in_route_is_offered_at_once(menu):
    assert (names(menu.routes), menu.activities.currentItem().text()) == (["Ald Valley"], "First drive")
    assert menu.start.isEnabled()
    assert "09:30" in menu.details.toPlainText()


def test_a_folder_is_added_remembered_and_removed(menu, qtbot, tmp_path):
    write_activity(tmp_path / "trains", plain_line())
    menu.add_folder(tmp_path / "trains")
    qtbot.waitUntil(lambda: menu.routes.count() == 2, timeout=PATIENCE_MS)
    assert names(menu.activities) == ["Test", "Explore: test"]
    assert load_settings(Problems()).installs == [str(tmp_path / "trains")]
    menu.remove.click()
    qtbot.waitUntil(lambda: menu.routes.count() == 1, timeout=PATIENCE_MS)
    assert load_settings(Problems()).installs == []


def test_a_folder_with_nothing_in_it_is_refused(menu, tmp_path):
    menu.add_folder(tmp_path)
    assert "holds no routes" in menu.status.text()
    assert menu.folders.count() == 0


def test_the_menu_comes_back_and_says_why_a_run_failed(menu, qtbot, monkeypatch):
    monkeypatch.setenv("DISPLAY", "")
    menu.start.click()
    assert menu.isHidden()
    qtbot.waitUntil(menu.isVisible, timeout=PATIENCE_MS)
    assert menu.status.text() == "There is no display to open a window on."

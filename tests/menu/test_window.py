import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QTabBar

from menu import theme
from menu.pages.drive import DrivePage
from menu.window import PAGES
from runactivity.fleet import rules
from runactivity.fleet.markets import market_for
from runactivity.fleet.store import changing, create_career, named_career_file
from runactivity.settings.store import add_install
from tests.support.layouts import plain_line, write_activity
from tests.support.menus import PATIENCE_MS, open_menu, pick, titles


def test_the_first_built_in_activity_is_one_key_away(menu, qtbot):
    page = menu.findChild(DrivePage)
    assert titles(page.routes) == ["Ald Valley"]
    assert (page.view.banner.title, page.view.banner.facts[:5]) == (
        page.choices.card.title,
        page.choices.card.detail[:5],
    )
    assert QApplication.focusWidget() is page.choices
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert menu.started == [[str(menu.hub.catalogue.routes[0].activities[0].file)]]
    assert menu.isHidden()


def test_exploring_passes_on_every_choice_and_they_are_remembered(menu, qtbot, monkeypatch):
    page = menu.turn_to("drive")
    page.modes.setCurrentIndex(1)
    pick(page.choices, "High Fell to Saltmouth")
    page.season.setCurrentText("Winter")
    page.weather.setCurrentText("Snow")
    page.consist.setFocus()
    page.consist.lineEdit().selectAll()
    qtbot.keyClicks(page.consist, "xpres")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        qtbot.keyClick(page.consist.completer().popup(), key)
    page.start.click()
    options = dict(zip(menu.started[0][::2], menu.started[0][1::2], strict=True))
    assert options["--consist"].endswith("Express.con")
    assert (options["--time"], options["--season"], options["--weather"]) == ("12:00", "Winter", "Snow")
    assert open_menu(qtbot, monkeypatch).turn_to("drive").journey.arguments == menu.started[0]


def test_a_timetable_train_is_started_on_a_date(menu):
    page = menu.turn_to("drive")
    page.modes.setCurrentIndex(2)
    page.date.setDate(page.date.date().fromString("2031-05-04", "yyyy-MM-dd"))
    page.start.click()
    assert {f"--train={page.choices.card.title}", "--date=2031-05-04"} < set(menu.started[0])
    page.watch.click()
    assert set(menu.started[1]) - set(menu.started[0]) == {"--observe"}


def test_search_narrows_the_lists(menu):
    page = menu.turn_to("drive")
    page.search.setText("WINTER special")
    assert titles(page.choices) == ["Steam special to High Fell"]
    page.search.setText("no such thing")
    assert (titles(page.routes), page.start.isEnabled()) == ([], False)


def test_the_map_the_train_and_what_is_missing_are_shown_before_starting(qtbot, monkeypatch, tmp_path):
    write_activity(tmp_path / "own", plain_line(1500, start_m=100))
    (tmp_path / "own/TRAINS/CONSISTS/test.con").unlink()
    add_install(tmp_path / "own")
    page = open_menu(qtbot, monkeypatch, previews=True).turn_to("drive")
    pick(page.routes, "Test")
    qtbot.waitUntil(lambda: bool(page.view.gaps.text()), timeout=PATIENCE_MS)
    assert "test.con is missing" in page.view.gaps.text() and "Diesel unit" in page.view.gaps.text()
    assert page.view.map.survey["length_m"] == pytest.approx(1390)
    for chart in (page.view.map, page.view.gradients, page.view.train):
        picture = chart.grab().toImage()
        assert len({picture.pixel(x, y) for x in range(picture.width()) for y in range(0, picture.height(), 3)}) > 8


def test_the_menu_comes_back_and_says_why_a_run_failed(menu, qtbot, tmp_path):
    del menu.hub.game.run
    menu.hub.play([str(tmp_path / "gone.act"), "--headless"])
    assert menu.isHidden()
    qtbot.waitUntil(menu.isVisible, timeout=PATIENCE_MS)
    assert menu.status.text() == f"{tmp_path / 'gone.act'}: there is no such file."


def test_a_bar_shows_how_far_the_kernels_have_compiled(menu, qtbot):
    assert not menu.compiling.isVisible()
    menu.hub.compiler.start(sys.executable, ["-c", "print('noise'); print(0.25, flush=True); input()"])
    qtbot.waitUntil(lambda: menu.compiled.value() == 25, timeout=PATIENCE_MS)
    assert menu.compiling.isVisible()
    menu.hub.compiler.write(b"\n")
    qtbot.waitUntil(menu.compiling.isHidden, timeout=PATIENCE_MS)


@pytest.mark.parametrize("name", PAGES)
def test_each_page_shows_only_plain_text_and_gives_no_key_two_meanings(menu, name):
    create_career(named_career_file("Mine"), market_for([]))
    with changing(named_career_file("Mine")) as career:
        rules.found(career, "Ald Valley Railway")
    menu.turn_to(name)
    labels = [each for each in menu.findChildren(QLabel) if each.isVisible()]
    assert all(each.textFormat() == Qt.TextFormat.PlainText or each.buddy() for each in labels)
    texts = [each.text() for each in (*labels, *menu.findChildren(QAbstractButton)) if each.isVisible()]
    texts += [bar.tabText(at) for bar in menu.findChildren(QTabBar) if bar.isVisible() for at in range(bar.count())]
    keys = [text.partition("&")[2][0].lower() for text in texts if "&" in text]
    assert len(keys) == len(set(keys)) > 5
    assert QApplication.focusWidget().isVisible()


def test_the_colours_follow_the_system(menu, qapp):
    theme.follow_system(qapp)
    shades = []
    for scheme in (Qt.ColorScheme.Dark, Qt.ColorScheme.Light):
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        qapp.processEvents()
        shades.append(menu.grab().toImage().pixelColor(3, menu.height() // 2).lightness())
    assert shades[0] < 60 < 200 < shades[1]

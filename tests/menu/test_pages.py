import json
import zipfile

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeyEvent

from menu.pages.bindings import KeyCatcher, key_of
from menu.pages.trading import TradeDialog
from runactivity.fleet import rules
from runactivity.fleet.store import changing, load_career, named_career_file
from runactivity.folders import last_report_file, saves_folder, write_atomically
from runactivity.formats.problems import Problems
from runactivity.saving.archive import SaveHeader, write_archive
from runactivity.settings.model import Settings
from runactivity.settings.store import change_settings, load_settings
from tests.support.layouts import plain_line, write_activity
from tests.support.menus import pick, settle, titles


def settings():
    return load_settings(Problems())


def drop(qtbot, menu, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    menu.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier(0))
    )
    settle(qtbot, menu)


def test_a_dropped_install_is_used_where_it_lies_until_it_is_removed(menu, qtbot, tmp_path):
    write_activity(tmp_path / "поезда & co", plain_line())
    drop(qtbot, menu, tmp_path / "поезда & co")
    assert (settings().installs, menu.turn_to("drive").routes.card.title) == ([str(tmp_path / "поезда & co")], "Test")
    menu.turn_to("content").remove.click()
    settle(qtbot, menu)
    assert (settings().installs, titles(menu.turn_to("drive").routes)) == ([], ["Ald Valley"])


def test_a_folder_with_nothing_in_it_is_refused(menu, qtbot, tmp_path):
    (tmp_path / "empty").mkdir()
    drop(qtbot, menu, tmp_path / "empty")
    assert ("holds no routes" in menu.status.text(), settings().installs) == (True, [])


@pytest.mark.parametrize(("answer", "kept"), [(None, "old"), ("&Keep mine", "old"), ("&Replace them", "new")])
def test_an_import_asks_before_it_replaces(menu, qtbot, tmp_path, monkeypatch, answer, kept):
    asked = []
    monkeypatch.setattr("menu.pages.content.ask", lambda _, question, *__: asked.append(question) or answer)
    for text in ("old", "new"):
        with zipfile.ZipFile(tmp_path / "engine.zip", "w") as archive:
            archive.writestr("Class 1/one.eng", text)
        drop(qtbot, menu, tmp_path / "engine.zip")
    assert len(asked) == 1 and "one.eng" in asked[0]
    assert (tmp_path / "data/highball/content/TRAINS/TRAINSET/Class 1/one.eng").read_text() == kept


def test_saves_are_resumed_replayed_and_deleted(menu, qtbot, monkeypatch):
    write_archive(saves_folder() / "good.save", SaveHeader(title="Good"), {})
    (saves_folder() / "bad.save").write_text("junk")
    page = menu.turn_to("saves")
    settle(qtbot, menu)
    pick(page.saves, "bad")
    assert ("not a Highball save" in page.note.text(), page.resume.isEnabled()) == (True, False)
    monkeypatch.setattr("menu.pages.saves.ask", lambda *_: "yes")
    page.delete.click()
    settle(qtbot, menu)
    page.resume.click()
    page.replay.click()
    assert menu.started == [[option, str(saves_folder() / "good.save")] for option in ("--resume", "--replay")]
    assert not (saves_folder() / "bad.save").exists()


def test_the_report_opens_when_a_run_has_written_one(menu):
    menu.turn_to("drive").start.click()
    stop = {"station": "<b>Halt", "booked_arrival_s": 3660, "arrival_s": 3675.5, "booked_departure_s": 3700}
    report = {"title": "A run", "reason": "Done.", "score": 93, "figures": [["Distance", "3 km"]]}
    trains = [{"kind": "player", "stops": [stop | {"departure_s": None}]}]
    write_atomically(last_report_file(".json"), json.dumps(report | {"trains": trains}))
    menu.hub.game.ended.emit(True, "Done.")
    assert menu.page_name == "report"
    page = menu.turn_to("report")
    assert page.score.text() == "93 / 100"
    assert [page.stops.topLevelItem(0).text(at) for at in range(5)] == [
        "<b>Halt",
        "01:01:00",
        "01:01:15",
        "01:01:40",
        "",
    ]


def test_every_setting_has_an_editor_whose_changes_are_kept(menu):
    page = menu.turn_to("settings")
    assert set(page.editors) == set(Settings.model_fields) - {"installs", "keys", "buttons", "axes"}
    changes = {"shadows": False, "window_width": 900, "volume": 0.25, "units": "imperial"}
    for name, value in changes.items():
        page.editors[name][1](value)
    assert settings() == Settings(**changes)
    pick(page.sections, "Graphics")
    page.reset.click()
    assert settings() == Settings(volume=0.25, units="imperial")


def test_a_key_given_to_one_action_is_taken_from_another(menu, qtbot):
    keys = menu.turn_to("settings").keys
    keys.table.itemActivated.emit(keys.table.currentItem(), 0)
    qtbot.keyClick(keys.findChild(KeyCatcher), Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert settings().keys == {"reverser_up": "control-a", "throttle_off": ""}
    assert keys.table.currentItem().text(2) == "Ctrl+A"


def test_a_key_is_named_for_its_place_whatever_the_layout(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    french_a = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.ShiftModifier, 24, 0, 0)
    assert key_of(french_a) == "shift-q"


def test_on_a_mac_too(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    colon = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Colon, Qt.KeyboardModifier.ShiftModifier, 0, 0x29, 0)
    space = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Space, Qt.KeyboardModifier.NoModifier, 0, 0x31, 0)
    assert (key_of(colon), key_of(space)) == ("shift-;", "space")


@pytest.fixture
def career(menu, qtbot):
    page = menu.turn_to("career")
    page.starter.start.click()
    settle(qtbot, menu)
    page.founding.found.click()
    return page


def test_a_career_from_founding_to_a_job(menu, career, qtbot):
    career.tabs.setCurrentIndex(1)
    career.market.setFocus()
    for _ in range(2):
        qtbot.keyClick(career.market, Qt.Key.Key_Return)
    assert (titles(career.fleet), career.cash.text()) == (["Railcar no. 101", "Railcar no. 102"], "£200")
    assert "cannot pay 300" in menu.status.text()
    career.fleet.setCurrentRow(1)
    career.jobs.start.click()
    options = [f"--career={named_career_file('Career 1')}", "--company=Ald Valley Railway", "--with=102"]
    assert menu.started[0][1:] == options


def test_distances_are_in_the_chosen_units(menu, career):
    change_settings(units="imperial")
    assert menu.turn_to("career").fleet.card.detail.endswith("0 yd")


def test_trading_and_scrapping_keep_what_another_process_did_meanwhile(career, monkeypatch):
    with changing(named_career_file("Career 1")) as elsewhere:
        rules.found(elsewhere, "High Fell Haulage")
        rules.buy(elsewhere, "Ald Valley Railway", "A2")
    monkeypatch.setattr("menu.pages.career.ask", lambda *_: "yes")
    monkeypatch.setattr(TradeDialog, "exec", lambda dialog: dialog.price.setValue(40) or 1)
    career.scrap.click()
    career.trade.click()
    kept = load_career(named_career_file("Career 1"))
    assert [(each.cash, [train.certificate for train in each.trains]) for each in kept.companies] == [
        (240, []),
        (210, [None, "A2"]),
    ]
    assert ([card.value.certificate for card in career.pool.cards], career.jobs.start.isEnabled()) == (["A1"], False)

"""The displays, drawn offscreen."""

from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from runactivity.request import RunRequest
from runactivity.settings.keys import DEFAULT_KEYS, DRIVING_KEYS, MOVEMENT_KEYS
from runactivity.simulator.activity.view import Message
from runactivity.viewer.cameras.camera import Steering
from runactivity.viewer.hud.glyphs import Glyphs
from runactivity.viewer.hud.style import BODY
from runactivity.viewer.hud.windows.details import PAGES
from runactivity.viewer.hud.windows.help import TABS
from tests.support.layouts import Move, Other, single_line, write_activity
from tests.support.viewing import viewing


@pytest.fixture(scope="module")
def activity(tmp_path_factory):
    layout = single_line((1000,), 3000)
    other = Other("Поезд Łódź", [Move([layout.main], 2500, 2900)], start_minutes=0)
    return write_activity(tmp_path_factory.mktemp("line"), layout, ["steam", "tender", "old_coach"], traffic=[other])


@pytest.fixture
def viewer(activity):
    with viewing(RunRequest(activity), displays=True, view_distance_m=300, shadows=False) as photographer:
        photographer.session.advance(100)
        photographer.viewer.updater.refresh()
        photographer.viewer.wait_for_scenery(-1.0)
        photographer.viewer.world.scene.show(False)
        photographer.viewer.hud.end_greeting()
        photographer.viewer.picture = photographer.display.picture
        yield photographer.viewer


def act(viewer, *actions, elapsed_s=0.0):
    for action in actions:
        viewer.desk.act(action)
    viewer.render.draw_frame(elapsed_s)


def click(viewer, name, x, y):
    window, manager, scale = viewer.hud.windows[name], viewer.hud.manager, viewer.desk.overlay.scale
    manager.point_at(((window.left + x) * scale, (window.top + y) * scale))
    manager.press()
    manager.release()
    act(viewer)


@contextmanager
def showing(viewer, **changes):
    interval = viewer.updater.interval
    changed = replace(interval.after, **changes)
    viewer.updater.interval = replace(interval, before=changed, after=changed)
    yield
    viewer.updater.interval = interval


def test_every_window_and_page_is_drawn_within_the_screen_and_only_while_it_is_open(viewer):
    overlay, windows = viewer.desk.overlay, viewer.hud.windows
    act(viewer, "hide_cab", "driving_display", "driving_aid", "message_line", "status")
    bare = np.asarray(viewer.picture(), int)
    for name in windows.keys() - {"message", "status"}:
        window = windows[name]
        act(viewer, name)
        for page in range({"help": len(TABS), "details": len(PAGES)}.get(name, 0)):
            window.turn_to(page)
            act(viewer)
        rows, columns = np.nonzero(np.abs(np.asarray(viewer.picture(), int) - bare).max(axis=2) > 60)
        assert len(rows) > 20, name
        assert window.left <= columns.min() / overlay.scale < columns.max() / overlay.scale < window.left + window.width
        assert window.top <= rows.min() / overlay.scale < window.top + window.height <= overlay.height, name
        act(viewer, name)
    assert (np.asarray(viewer.picture(), int) == bare).all()


def test_every_key_does_something_and_none_fails_with_no_player_or_no_trains(viewer):
    held = {*DRIVING_KEYS, *MOVEMENT_KEYS, "uncouple", "turntable_clockwise", "turntable_anticlockwise"}
    assert DEFAULT_KEYS.keys() - held <= viewer.desk.actions.keys()
    actions = sorted(DEFAULT_KEYS.keys() - held - {"save", "rewind", "screenshot", "quit", "full_screen", "say_speed"})
    for trains in (viewer.desk.snapshot.trains[1:], ()):
        with showing(viewer, trains=trains, levers={}):
            for action in actions:
                viewer.desk.act(action)
                viewer.hud.update(viewer.frame(Steering()), False)
            assert not viewer.hud.windows["track_monitor"].height
    assert not viewer.desk.simulator.state.commands


def test_on_the_map_a_click_holds_a_signal_and_another_releases_it(viewer):
    act(viewer, "map")
    plan = viewer.hud.windows["map"].plan
    viewer.hud.windows["map"].show_all()
    act(viewer)
    signals, _, lamps = plan.signals()
    click(viewer, "map", *lamps[0])
    assert viewer.desk.snapshot.signalling.held == {signals[0].number}
    click(viewer, "map", *lamps[0])
    assert not viewer.desk.snapshot.signalling.held


def test_in_the_train_list_one_click_watches_a_train_and_a_second_drives_it(viewer):
    act(viewer, "train_list")
    row = viewer.hud.windows["train_list"].hotspots[1]
    click(viewer, "train_list", row.left + 5, row.top + 5)
    assert (viewer.cameras.train.name, viewer.cameras.train.kind, viewer.cameras.name) == (row.name, "ai", "front")
    click(viewer, "train_list", row.left + 5, row.top + 5)
    assert (viewer.desk.snapshot.player.name, viewer.cameras.name) == (row.name, "cab")


def test_a_message_stops_the_clock_until_it_is_dismissed_and_a_timed_one_goes_by_itself(viewer):
    messages = Message(100, "Stop", "Read this"), Message(100, "Go", "And this", seconds=3)
    box = viewer.hud.windows["message"]
    with showing(viewer, activity=replace(viewer.desk.snapshot.activity, messages=messages)):
        for _ in range(2):
            act(viewer, elapsed_s=60)
        assert (box.title, viewer.updater.paused) == ("Stop", True)
        viewer.hud.manager.choose_focused()
        for _ in range(2):
            act(viewer, elapsed_s=1)
        assert (box.title, box.is_open, viewer.updater.paused) == ("Go", True, False)
        act(viewer, elapsed_s=2)
        assert not box.is_open


def test_a_dialog_hides_the_one_that_it_was_opened_from_until_it_is_closed(viewer):
    menu, settings = viewer.hud.windows["pause_menu"], viewer.hud.windows["settings"]
    act(viewer, "pause_menu", "settings")
    assert (menu.height, settings.height > 0, viewer.updater.paused) == (0, True, True)
    act(viewer, "pause_menu")
    assert (menu.height > 0, settings.height) == (True, 0)


def test_the_report_opens_once_when_the_run_ends(viewer):
    report = viewer.hud.windows["report"]
    with showing(viewer, ending="The train has arrived."):
        act(viewer, elapsed_s=3)
        assert report.height > 0
        act(viewer, "pause_menu", elapsed_s=3)
        assert not report.is_open


def test_accented_and_cyrillic_letters_each_have_their_own_shape_however_they_are_encoded():
    glyphs = Glyphs(1.0)
    assert (
        glyphs.line("Gdan\N{COMBINING ACUTE ACCENT}sk", BODY)[0].tobytes() == glyphs.line("Gdańsk", BODY)[0].tobytes()
    )
    shapes = set()
    for letter in "LŁnńЖЩё\N{CJK UNIFIED IDEOGRAPH-99C5}":  # The font has no last one, and draws a box for it.
        _, _, width, height, u, v = glyphs.line(letter, BODY)[0][0, :6].astype(int)
        glyphs.send()
        pixels = np.frombuffer(glyphs.texture.get_ram_image(), np.uint8).reshape(1024, 1024)
        shapes.add(pixels[v : v + height, u : u + width].tobytes())
    assert len(shapes) == 8


def test_a_dense_screen_gets_larger_letters_and_long_text_is_cut_or_wrapped_to_fit():
    text = "Wejcherowo-Śmiechowo \x01 peron 2"
    assert Glyphs(2.0).line(text, BODY)[1] == pytest.approx(2 * Glyphs(1.0).line(text, BODY)[1], rel=0.08)
    glyphs = Glyphs(1.0)
    assert glyphs.line(text, BODY, 80)[1] <= 80
    assert all(glyphs.line(line, BODY)[1] <= 200 for line in glyphs.wrapped(f"{text} " * 9, BODY, 200))

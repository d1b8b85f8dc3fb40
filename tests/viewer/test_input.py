"""Key bindings, gamepads and speech."""

import os
import sys
import threading
from collections import Counter
from types import SimpleNamespace

import panda3d.core as p3d
import pytest

from runactivity.formats.engine import Controller
from runactivity.settings.keys import DEFAULT_BUTTONS, DEFAULT_KEYS, DRIVING_KEYS, caption, spell
from runactivity.simulator.commands import SetControl
from runactivity.simulator.levers import Lever
from runactivity.simulator.physics.records import CONTROL_NAMES
from runactivity.viewer.input.bindings import Bindings, driving_command
from runactivity.viewer.input.gamepads import Gamepads
from runactivity.viewer.input.speech import say


def test_every_control_has_a_key():
    assert {driving_command(action, True).control for action in DRIVING_KEYS} == set(CONTROL_NAMES) - {"turntable"}


def test_a_key_has_two_meanings_only_where_one_is_for_steam():
    assert {key for key, count in Counter(DEFAULT_KEYS.values()).items() if count > 1} == {"i", "o", "l"}


def test_every_default_can_be_typed_back_as_the_help_shows_it(problems):
    typed = {action: caption(key) for action, key in DEFAULT_KEYS.items()}
    assert Bindings(typed, DEFAULT_BUTTONS, problems).keys == DEFAULT_KEYS
    assert not list(problems)


@pytest.mark.parametrize("typed", ["Ctrl+Shift+PgUp", "shift + control + page up", "CONTROL-SHIFT-PAGE_UP"])
def test_a_key_is_the_same_however_it_is_written(typed):
    assert spell(typed) == "shift-control-page_up"


def test_a_key_that_is_given_away_loses_its_meaning_and_so_does_the_old_one(problems):
    bindings = Bindings({"horn_hold": "W"}, {}, problems)
    assert (bindings.actions_of("w"), bindings.actions_of("space")) == (["horn_hold"], [])
    assert bindings.with_keys("{horn_hold}, {reverser_up}, {other}") == "⟦W⟧, ⟦no\N{NO-BREAK SPACE}key⟧, {other}"


def test_modifiers_must_match_except_that_shift_and_ctrl_pace_the_camera(problems):
    bindings = Bindings({}, {}, problems)
    assert bindings.actions_of("shift-d") == []
    assert bindings.actions_of("shift-arrow_up") == ["move_up"]
    assert bindings.actions_of("control-alt-arrow_up") == ["look_up"]
    assert bindings.actions_of("control-alt-page_up") == ["faster"]


def test_a_misspelt_action_or_key_is_reported_and_costs_nothing_else(problems):
    bindings = Bindings({"horn_hld": "h", "bell_hold": "spcae"}, {}, problems)
    assert bindings.keys == DEFAULT_KEYS
    first, second = (problem.message for problem in problems)
    assert "nearest is horn_hold" in first
    assert "spcae" in second


class Device:
    """As Panda3D shows a gamepad or a lever box."""

    def __init__(self):
        self.down, self.values = set(), {}

    def poll(self):
        handles = [p3d.GamepadButton.face_a(), p3d.ButtonHandle.none()]
        self.buttons = [SimpleNamespace(handle=handle, pressed=n in self.down) for n, handle in enumerate(handles)]
        self.axes = [SimpleNamespace(axis=p3d.InputDevice.Axis[name], value=at) for name, at in self.values.items()]


def test_buttons_and_triggers_go_down_and_up_once_and_are_let_go_when_unplugged(problems):
    device = Device()
    plugged = [device]
    pads = Gamepads({}, problems, lambda: plugged)
    device.down, device.values = {0, 1}, {"right_trigger": 0.7, "left_x": 0.1, "right_x": -1.0}
    assert pads.changes() == [("button_1", True), ("face_a", True), ("right_trigger", True)]
    assert (pads.stick("left_x"), pads.stick("right_x")) == (0, -1)
    device.values["right_trigger"] = 0.5
    assert pads.changes() == []
    plugged.clear()
    assert [pressed for _, pressed in pads.changes()] == [False] * 3
    assert Bindings({}, {}, problems).actions_of("right_trigger") == ["throttle_up"]


def test_an_axis_takes_its_lever_only_when_moved_and_drops_it_into_a_notch(problems):
    device = Device()
    pads = Gamepads({"reverser": "-Y"}, problems, lambda: [device])
    levers = {"throttle": Lever.of(Controller()), "reverser": Lever.with_detents(-1, 1)}

    def moved_to(**values):
        device.values = values
        pads.changes()
        return list(pads.lever_commands(levers))

    assert moved_to(throttle=0.9, y=0.0) == []
    assert moved_to(throttle=0.5, y=-0.8) == [SetControl("throttle", 0.5), SetControl("reverser", 1)]
    assert moved_to(throttle=0.503, y=-0.8) == []
    assert moved_to(throttle=0.496, y=-0.8) == []


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_words_reach_the_speech_service_as_text_and_never_as_a_command(tmp_path, monkeypatch):
    service = tmp_path / "spd-say"
    service.write_text(f"#!/bin/sh\ncat > '{tmp_path}/heard'\n")
    service.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    say("Next stop Gdańsk;\n$(date) --help")
    for thread in [thread for thread in threading.enumerate() if thread.name == "speech"]:
        thread.join()
    assert (tmp_path / "heard").read_text("utf-8") == "Next stop Gdańsk; $(date) --help\n"

"""Reads the keyboard, the mouse and gamepads once a frame, and does what they ask."""

import math
from itertools import chain

from runactivity.settings.keys import DRIVING_KEYS, MODIFIERS, parts_of
from runactivity.simulator.commands import PushLever, SetControl, ToggleControl
from runactivity.viewer.cab.cabs import Cabs
from runactivity.viewer.cameras.camera import Steering
from runactivity.viewer.display import Display
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.hud import Hud
from runactivity.viewer.input.bindings import driving_command
from runactivity.viewer.input.gamepads import Gamepads
from runactivity.viewer.input.keyboard import Keyboard
from runactivity.viewer.input.mouse import Mouse
from runactivity.viewer.input.orders import NO_TRAIN

_TURNTABLE = {"turntable_clockwise": 1.0, "turntable_anticlockwise": -1.0}
_NEXT_BUTTON = {"arrow_down": 1, "arrow_right": 1, "arrow_up": -1, "arrow_left": -1}
_NEXT_BUTTON |= {name.replace("arrow", "dpad"): steps for name, steps in _NEXT_BUTTON.items()}
_SCROLLING = {"page_up": 4, "page_down": -4}
_CHOOSING = ("enter", "face_a")


class Controls:
    def __init__(self, display: Display, desk: Desk, hud: Hud, cabs: Cabs) -> None:
        self._desk, self._hud, self._mouse = desk, hud, Mouse(desk, hud, cabs)
        self._keyboard = Keyboard(display.output)
        self._gamepads = Gamepads(desk.settings.axes, desk.simulator.problems)
        self._held: dict[str, list[str]] = {}  # Each key or button that is down, and its actions.
        self._pressed_at: dict[str, int] = {}  # Each action's tick.
        self._letting_go: set[str] = set()
        self._pushed_by: dict[str, str] = {}  # For each lever, the action that last pushed it.

    @property
    def is_holding(self) -> bool:
        return self._mouse.holds_control or not self._held_actions().isdisjoint(DRIVING_KEYS)

    def begin(self) -> None:
        """Of what was pressed while the game was loading, only a wish to quit still counts."""
        for key, pressed in self._keyboard.changes():
            if pressed and "quit" in self._desk.bindings.actions_of(key):
                self._desk.act("quit")

    def read(self, elapsed_s: float) -> Steering:
        desk = self._desk
        self._mouse.move_to(self._keyboard.pointer())
        for key, pressed in chain(self._keyboard.changes(), self._gamepads.changes()):
            if key.startswith(("mouse", "wheel")):
                self._mouse.button(key, pressed, self._keyboard.is_down("alt"), "uncouple" in self._held_actions())
            elif not pressed:
                self._release(key)
            elif not self._dialog_takes(key):
                self._press(key)
        for action in [action for action in self._letting_go if self._pressed_at[action] != desk.snapshot.tick]:
            self._letting_go.remove(action)
            self._drive(action, False)
        for command in self._gamepads.lever_commands(desk.snapshot.levers):
            desk.send(command)
        obeyed = desk.updater.obey()
        if moved := [it.control for it in obeyed if isinstance(it, SetControl | ToggleControl | PushLever)]:
            self._hud.line.confirm(list(dict.fromkeys(moved)))
            self._hud.end_greeting()
        return self._steering(elapsed_s)

    def _held_actions(self) -> set[str]:
        return {action for actions in self._held.values() for action in actions}

    def _press(self, key: str) -> None:
        desk = self._desk
        actions = self._held[key] = desk.bindings.actions_of(key)
        for action in actions:
            if action in DRIVING_KEYS and (desk.session.is_replaying or not desk.snapshot.player):
                desk.said.append("This is a replay: {take_over} takes over" if desk.snapshot.player else NO_TRAIN)
            if action in DRIVING_KEYS:
                self._hud.box.close_if_read()
            if action not in ("help", "pause_menu"):
                self._hud.end_greeting()
            self._pressed_at[action] = desk.snapshot.tick
            self._letting_go.discard(action)
            self._drive(action, True)
            desk.act(action)

    def _release(self, key: str) -> None:
        """A button stays down for at least a tick, or a quick tap would never be felt."""
        for action in self._held.pop(key, ()):
            if action.endswith("_hold"):
                self._letting_go.add(action)
            else:
                self._drive(action, False)

    def _drive(self, action: str, pressed: bool) -> None:
        if self._desk.snapshot.player is None:
            return
        if action in _TURNTABLE:
            self._desk.send(SetControl("turntable", _TURNTABLE[action] * pressed))
        elif action in DRIVING_KEYS and (command := driving_command(action, pressed)):
            if isinstance(command, PushLever) and pressed:
                self._pushed_by[command.control] = action
            # Fingers overlap as they roll from one of a lever's keys to the other, and the second must go on working.
            if not isinstance(command, PushLever) or self._pushed_by.get(command.control) == action:
                self._desk.send(command)

    def _dialog_takes(self, key: str) -> bool:
        desk, manager = self._desk, self._hud.manager
        if desk.awaited_key:
            if parts_of(key)[1][1:] not in MODIFIERS:
                action, desk.awaited_key = desk.awaited_key, None
                desk.change(**{} if key == "escape" else desk.bindings.rebound(action, key))
            return True
        if manager.dialog and key in _NEXT_BUTTON:
            manager.move_focus(_NEXT_BUTTON[key])
        elif manager.dialog and key in _CHOOSING:
            manager.choose_focused()
        elif manager.dialog and key in _SCROLLING:
            manager.dialog.turn_wheel(_SCROLLING[key], (0, 0))
            manager.dialog.age_s = math.inf
        else:
            return False
        return True

    def _steering(self, elapsed_s: float) -> Steering:
        held, stick, mouse, is_down = self._held_actions(), self._gamepads.stick, self._mouse, self._keyboard.is_down
        pace_s = elapsed_s * (4.0 if is_down("shift") else 0.25 if is_down("control") else 1.0)
        # The closer the zoom, the finer the turn.
        per_pixel = math.radians(self._desk.cameras.view.field_of_view_deg) * 2.5 / self._desk.overlay.pixels[1]

        def push(more: str, less: str) -> int:
            return (more in held) - (less in held)

        return Steering(
            pace_s * (push("move_right", "move_left") + stick("left_x")),
            pace_s * push("move_up", "move_down"),
            pace_s * (push("move_in", "move_out") + stick("left_y")),
            pace_s * (push("look_right", "look_left") + stick("right_x")) + per_pixel * mouse.turned[0],
            pace_s * (push("look_up", "look_down") + stick("right_y")) + per_pixel * mouse.turned[1],
            elapsed_s * push("glide_forward", "glide_back"),
            mouse.zoomed,
            elapsed_s,
        )

"""Key presses by their place on the keyboard, and what the mouse and held keys ask of the camera."""

from collections.abc import Iterator
from typing import Any

import panda3d.core as p3d

from runactivity.settings.keys import MODIFIERS
from runactivity.viewer.cameras import Steering

RADIANS_PER_PIXEL = 0.004
_WHEEL = {"wheel_up": -1, "wheel_down": 1}


class Keyboard:
    def __init__(self, window: Any) -> None:
        self._window = window
        self._held: dict[str, str] = {}  # Each key that is down, and its name with the modifiers of the time.
        self._dragged_from: tuple[float, float] | None = None
        self._dragging = self._focused = False
        self.wheel_clicks = 0

    def changes(self) -> Iterator[tuple[str, bool]]:
        """(Key with modifiers, whether it went down). Repeats are left out, and every press gets its release."""
        device = self._window.get_input_device(0)
        for event in device.get_button_events().events if device.has_button_event() else ():
            name = event.button.name
            if event.type == p3d.ButtonEvent.T_raw_down and name not in self._held:
                self._held[name] = "-".join([*(modifier for modifier in MODIFIERS if self._is_down(modifier)), name])
                yield self._held[name], True
            elif event.type == p3d.ButtonEvent.T_raw_up and name in self._held:
                yield self._held.pop(name), False
            elif name == "mouse3":
                self._dragging = event.type == p3d.ButtonEvent.T_down
            elif event.type == p3d.ButtonEvent.T_down:
                self.wheel_clicks += _WHEEL.get(name, 0)
        was_focused, self._focused = self._focused, self._window.get_properties().get_foreground()
        while was_focused and not self._focused and self._held:
            yield self._held.popitem()[1], False

    def steering(self, elapsed_s: float) -> Steering:
        pace = elapsed_s * (4.0 if self._is_down("shift") else 0.25 if self._is_down("control") else 1.0)
        right, up, ahead = (
            pace * ((more in self._held) - (less in self._held))
            for more, less in (("arrow_right", "arrow_left"), ("arrow_up", "arrow_down"), ("page_up", "page_down"))
        )
        pointer = self._window.get_pointer(0)
        before, self._dragged_from = self._dragged_from, (pointer.x, pointer.y) if self._dragging else None
        turn = tilt = 0.0
        if before and self._dragged_from:
            turn, tilt = (pointer.x - before[0]) * RADIANS_PER_PIXEL, (before[1] - pointer.y) * RADIANS_PER_PIXEL
        if self._is_down("alt"):
            return Steering(turn=turn + right, tilt=tilt + up)
        return Steering(right, up, ahead, turn, tilt)

    def _is_down(self, modifier: str) -> bool:
        return f"l{modifier}" in self._held or f"r{modifier}" in self._held

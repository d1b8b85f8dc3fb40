"""The window's keys, by their place on the keyboard, and its mouse."""

from collections.abc import Iterator
from typing import Any

import panda3d.core as p3d

from runactivity.settings.keys import MODIFIERS

LEFT_BUTTON, RIGHT_BUTTON = "mouse1", "mouse3"
WHEEL = {"wheel_up": 1, "wheel_down": -1}
_MOUSE = (LEFT_BUTTON, RIGHT_BUTTON, *WHEEL)


class Keyboard:
    def __init__(self, window: Any) -> None:
        self._window = window
        self._held: dict[str, str] = {}  # Each key that is down, and its name with the modifiers of the time.
        self._focused = False

    def changes(self) -> Iterator[tuple[str, bool]]:
        """(Key with modifiers or mouse button, whether it went down). Every press gets its release, and no repeats."""
        device = self._window.get_input_device(0)
        for event in device.get_button_events().events if device.has_button_event() else ():
            name = event.button.name
            is_mouse = name in _MOUSE
            if event.type == (p3d.ButtonEvent.T_down if is_mouse else p3d.ButtonEvent.T_raw_down):
                if name not in self._held:
                    modifiers = [modifier for modifier in MODIFIERS if self.is_down(modifier) and not is_mouse]
                    self._held[name] = "-".join([*modifiers, name])
                    yield self._held[name], True
            elif event.type == (p3d.ButtonEvent.T_up if is_mouse else p3d.ButtonEvent.T_raw_up) and name in self._held:
                yield self._held.pop(name), False
        was_focused, self._focused = self._focused, self._window.get_properties().get_foreground()
        while was_focused and not self._focused and self._held:
            yield self._held.popitem()[1], False

    def pointer(self) -> tuple[float, float] | None:
        """In pixels from the top left."""
        pointer = self._window.get_pointer(0)
        return (pointer.x, pointer.y) if pointer.in_window or self._held.keys() & _MOUSE else None

    def is_down(self, modifier: str) -> bool:
        return f"l{modifier}" in self._held or f"r{modifier}" in self._held

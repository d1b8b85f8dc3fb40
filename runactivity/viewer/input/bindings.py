"""From keys and buttons to actions, and from driving actions to the simulator's commands."""

import re
from collections import defaultdict
from difflib import get_close_matches

import panda3d.core as p3d

from runactivity.formats.problems import Problems
from runactivity.settings.keys import (
    DEFAULT_BUTTONS,
    DEFAULT_KEYS,
    MOVEMENT_KEYS,
    caption,
    parts_of,
    spell,
    with_changes,
)
from runactivity.settings.store import settings_file
from runactivity.simulator.commands import Command, PushLever, SetControl, ToggleControl
from runactivity.viewer.hud.glyphs import KEY_END, KEY_START

TRIGGERS = ("left_trigger", "right_trigger")  # Axes that also serve as buttons.
_IS_BUTTON = re.compile(r"(face|dpad|hat|button)_|joystick|.*trigger$|[lr](shoulder|stick|grip)$|(back|start|guide)$")
_NUMBERED = re.compile(r"button_\d+")  # Those of a device that has no names for them.


class Bindings:
    def __init__(self, keys: dict[str, str], buttons: dict[str, str], problems: Problems) -> None:
        """`keys` and `buttons` are the user's changes."""
        self._changes = {"keys": keys, "buttons": buttons}
        self.keys = with_changes(DEFAULT_KEYS, _checked("keys", keys, problems))
        self._actions: dict[str, list[str]] = defaultdict(list)
        for action, key in [
            *self.keys.items(),
            *with_changes(DEFAULT_BUTTONS, _checked("buttons", buttons, problems)).items(),
        ]:
            self._actions[key].append(action)

    def actions_of(self, key: str) -> list[str]:
        """Modifiers must match, except that Shift and Ctrl may be added to a movement."""
        if key in self._actions:
            return self._actions[key]
        held, name = parts_of(key)
        return [action for action in self._actions.get("alt-" * ("alt" in held) + name, ()) if action in MOVEMENT_KEYS]

    def rebound(self, action: str, key: str) -> dict[str, dict[str, str]]:
        """The setting that would give that key or button to the action, and to no other."""
        setting = "buttons" if _IS_BUTTON.match(key) else "keys"
        kept = {other: typed for other, typed in self._changes[setting].items() if spell(typed) != key}
        return {setting: kept | {action: key}}

    def caption(self, action: str) -> str:
        return caption(self.keys[action]) or "no key"

    def with_keys(self, text: str) -> str:
        """Puts the player's own key wherever the text has an action's name in braces."""
        return re.sub(r"\{(\w+)\}", self._cap, text)

    def _cap(self, found: re.Match[str]) -> str:
        if found[1] not in self.keys:
            return found[0]
        return KEY_START + self.caption(found[1]).replace(" ", "\N{NO-BREAK SPACE}") + KEY_END


def _checked(setting: str, changes: dict[str, str], problems: Problems) -> dict[str, str]:
    usable = {}
    for action, typed in changes.items():
        name = parts_of(spell(typed))[1]
        if action not in DEFAULT_KEYS:
            nearest = "".join(f" (the nearest is {near})" for near in get_close_matches(action, DEFAULT_KEYS, n=1))
            problems.warn(settings_file(), f"{setting}: there is no action '{action}'{nearest}; ignoring it")
        elif name and not _exists(name):
            problems.warn(settings_file(), f"{setting}: there is no key or button '{typed}'; {action} keeps its own")
        else:
            usable[action] = spell(typed)
    return usable


def _exists(name: str) -> bool:
    return bool(name in TRIGGERS or _NUMBERED.fullmatch(name) or p3d.ButtonRegistry.ptr().find_button(name).index)


def driving_command(action: str, pressed: bool) -> Command | None:
    """An action's name is a control and what is done to it."""
    control, _, verb = action.rpartition("_")
    if verb in ("up", "down"):
        return PushLever(control, pressed * (1 if verb == "up" else -1))
    if verb == "hold":
        return SetControl(control, float(pressed))
    if not pressed:
        return None
    return ToggleControl(control) if verb == "toggle" else SetControl(control, float(verb == "on"))

"""Which key, button or axis does what."""

import sys
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QInputDialog, QWidget

from menu.hub import Hub
from menu.widgets import Table, button, column, field, label, row
from runactivity.formats.problems import Problems
from runactivity.settings.keys import (
    DEFAULT_AXES,
    DEFAULT_BUTTONS,
    DEFAULT_KEYS,
    KEY_TABLE,
    caption,
    spell,
    with_changes,
)
from runactivity.settings.store import change_settings, load_settings

_DEFAULTS = {"keys": DEFAULT_KEYS, "buttons": DEFAULT_BUTTONS, "axes": DEFAULT_AXES}
_LEVERS = ("throttle", "train_brake", "engine_brake", "dynamic_brake", "reverser")
_AXES = ["throttle", "brake", "left_trigger", "right_trigger", "left_y", "right_y", "pitch", "roll", "yaw", "rudder"]
_AXES += [f"axis_{number}" for number in range(12)]
_INPUTS = {
    "buttons": [*sorted(DEFAULT_BUTTONS.values()), *(f"button_{number}" for number in range(32))],
    "axes": [sign + axis for axis in _AXES for sign in ("", "-")],
}
# A PC keyboard's scan codes run along its rows.
_ROWS = {2: "1234567890-=", 16: "qwertyuiop[]", 30: "asdfghjkl;'`", 43: "\\zxcvbnm,./"}
_BY_PLACE = {first + at: name for first, names in _ROWS.items() for at, name in enumerate(names)}
# A Mac's key codes are in no such order. A blank is a key that Qt names well enough.
_BY_MAC_CODE = dict(enumerate("asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `"))
_QT_NAMES = {"pgdown": "page_down", "ins": "insert", "print": "print_screen", "backtab": "tab"}
_MODIFIERS = {
    "shift": Qt.KeyboardModifier.ShiftModifier,
    "control": Qt.KeyboardModifier.MetaModifier if sys.platform == "darwin" else Qt.KeyboardModifier.ControlModifier,
    "alt": Qt.KeyboardModifier.AltModifier,
}


class Binding(NamedTuple):
    setting: str
    action: str
    group: str


def key_of(event: QKeyEvent) -> str:
    """As the game names it: for its place on a US keyboard, whatever the layout."""
    if sys.platform == "darwin":
        by_place = _BY_MAC_CODE.get(event.nativeVirtualKey(), "").strip()
    else:
        by_place = _BY_PLACE.get(event.nativeScanCode() - 8 * (sys.platform != "win32"), "")
    name = by_place or QKeySequence(event.key()).toString().lower()
    held = [word for word, modifier in _MODIFIERS.items() if event.modifiers() & modifier]
    return spell("-".join([*held, _QT_NAMES.get(name, name)]))


class KeyCatcher(QDialog):
    caught = Signal(str)

    def __init__(self, parent: QWidget, purpose: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Highball")
        self.setLayout(
            column(label(f"Press the key for: {purpose}", scale=1.2), label("Esc leaves it as it is.", "faint"))
        )
        self.setContentsMargins(24, 20, 24, 20)

    def event(self, event: QEvent) -> bool:
        """Not keyPressEvent, which never sees Tab."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress or event.key() == Qt.Key.Key_Escape:
            return super().event(event)
        if event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta, Qt.Key.Key_AltGr):
            self.caught.emit(key_of(event))
            self.accept()
        return True


class Bindings(QWidget):
    def __init__(self, hub: Hub, bindings: list[Binding], kind: str) -> None:
        super().__init__()
        self._hub, self.bindings = hub, bindings
        self.search, self.table = field("Search"), Table("Action", "Group", kind)
        self.table.fill((_purpose(each.action), each.group, "") for each in bindings)
        self.table.setCurrentItem(self.table.rows[0])
        self.table.itemActivated.connect(self._ask)
        self.search.textChanged.connect(self._filter)
        actions = button("C&hange…", self._ask), button("Cl&ear", lambda: self.bind(""))
        self.setLayout(column(row((self.search, 1), *actions), self.table))

    @classmethod
    def of_keys(cls, hub: Hub) -> "Bindings":
        return cls(hub, _actions("keys"), "Key")

    @classmethod
    def of_gamepad(cls, hub: Hub) -> "Bindings":
        buttons = sorted(_actions("buttons"), key=lambda each: each.action not in DEFAULT_BUTTONS)
        return cls(hub, [*(Binding("axes", lever, "Levers") for lever in _LEVERS), *buttons], "Button or axis")

    def refresh(self) -> None:
        in_use = _in_use()
        for item, binding in zip(self.table.rows, self.bindings, strict=True):
            name = in_use[binding.setting].get(binding.action, "")
            item.setText(2, caption(name) if binding.setting == "keys" else _input_name(name))

    def bind(self, name: str) -> None:
        """Whatever had that key before loses it."""
        setting, action, _ = self._chosen()
        losers = [other for other, each in _in_use()[setting].items() if name and each == name and other != action]
        changes = getattr(load_settings(Problems()), setting) | dict.fromkeys(losers, "") | {action: name}
        with self._hub.reporting():
            change_settings(**{setting: changes})
            self._hub.say("".join(f"{_purpose(loser)} had that, and now has nothing. " for loser in losers))
        self.refresh()

    def _chosen(self) -> Binding:
        return self.bindings[self.table.currentIndex().row()]

    def _ask(self) -> None:
        setting, action, _ = self._chosen()
        if setting == "keys":
            catcher = KeyCatcher(self, _purpose(action))
            catcher.caught.connect(self.bind)
            catcher.open()
        else:
            inputs = {_input_name(name): name for name in _INPUTS[setting]}
            chosen, accepted = QInputDialog.getItem(self, "Highball", _purpose(action), list(inputs), editable=False)
            if accepted:
                self.bind(inputs[chosen])

    def _filter(self, query: str) -> None:
        for item in self.table.rows:
            item.setHidden(query.casefold() not in " ".join(map(item.text, range(3))).casefold())


def _actions(setting: str) -> list[Binding]:
    return [
        Binding(setting, action, group)
        for group, lines in KEY_TABLE.items()
        for keys in lines.values()
        for action in keys
    ]


def _in_use() -> dict[str, dict[str, str]]:
    settings, in_use = load_settings(Problems()), {}
    for setting, defaults in _DEFAULTS.items():
        changes = {
            action: name if setting == "axes" else spell(name) for action, name in getattr(settings, setting).items()
        }
        in_use[setting] = with_changes(defaults, changes)
    return in_use


def _purpose(action: str) -> str:
    return action.removesuffix("_hold").replace("_toggle", " on or off").replace("_", " ").capitalize()


def _input_name(name: str) -> str:
    return name.lstrip("-").replace("_", " ").capitalize() + ", turned round" * name.startswith("-")

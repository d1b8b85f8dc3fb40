"""The pause menu, the settings, and the box for an activity's messages."""

import math
from collections import deque
from functools import partial

from runactivity.simulator.activity.view import Message
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.canvas import Canvas, Choice
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.style import AMBER, BUTTON, GREY, PADDING, SOLID_BACKING
from runactivity.viewer.hud.window import Dock, Window

UNATTENDED_S = 12.0  # How long a message that would wait for someone stays when nobody is there.
GLANCE_S = 2.0
_OFF_ON: dict[str, object] = {"Off": False, "On": True}
_SETTINGS: dict[str, tuple[str, dict[str, object]]] = {
    "units": ("Units", {"The route's": "route", "Metric": "metric", "Imperial": "imperial"}),
    "interface_scale": ("Size of displays", {f"{size:.0%}": size for size in (0.85, 1.0, 1.15, 1.3)}),
    "field_of_view_deg": ("Field of view", {f"{degrees:.0f}°": degrees for degrees in (35.0, 45.0, 55.0, 65.0)}),
    "volume": ("Volume", {f"{share:.0%}": share for share in (0.0, 0.2, 0.45, 0.7, 1.0)}),
    "fullscreen": ("Full screen", _OFF_ON),
    "driving_aid": ("Driving aid", _OFF_ON),
    "driving_display": ("Driving display", _OFF_ON),
    "confirmations": ("Confirmations", _OFF_ON),
}


class Dialog(Window):
    dock: Dock = "centre"
    backing, refresh_s = SOLID_BACKING, 1.0
    needs_player, is_dialog, pauses = False, True, True


class PauseMenu(Dialog):
    title, width = "Paused", 260.0

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        actions = {"Save": "save", "Rewind 30 seconds": "rewind"}
        actions |= {"Take over the replay": "take_over"} if self.desk.session.is_replaying else {}
        actions |= {"Settings": "settings", "Help": "help", "Report": "report", "Quit": "quit"}
        choices: list[Choice] = [(label, partial(self.desk.act, action)) for label, action in actions.items()]
        for label, action in [("Resume", self.close), *choices]:
            canvas.button(PADDING, top, self.inner, label, action)
            top += BUTTON + 5
        return top - 3


class SettingsDialog(Dialog):
    title, width, first_button = "Settings", 460.0, -1

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        for name, (label, values) in _SETTINGS.items():
            canvas.text(PADDING, top + BUTTON / 2, label, GREY)
            choices = [(text, partial(self.desk.change, **{name: value})) for text, value in values.items()]
            now = getattr(self.desk.settings, name)
            chosen = next((number for number, value in enumerate(values.values()) if value == now), -1)
            top = canvas.buttons(150, top, self.width - 150 - PADDING, choices, chosen) + 5
        last: list[Choice] = [("Keys", partial(self.desk.act, "keys")), ("Done", self.close)]
        return canvas.buttons(PADDING, self.rule(canvas, top) + 5, self.inner, last)


class MessageBox(Dialog):
    """Shows each of the activity's messages in turn. One without a time of its own stops the clock."""

    refresh_s = 0.25

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        snapshot = desk.snapshot
        self._seen = sum(message.tick < snapshot.tick for message in snapshot.activity.messages)
        self._waiting: deque[Message] = deque()
        self._current: Message | None = None
        self._shown_s = 0.0
        self.pauses = self.is_dialog = False

    def take_messages(self, snapshot: Snapshot, elapsed_s: float) -> bool:
        """Returns whether one has come up that is yet to be shown."""
        messages = snapshot.activity.messages
        if len(messages) < self._seen:  # After a rewind.
            self._waiting.clear()
        self._waiting += messages[self._seen :]
        self._seen, self._shown_s = len(messages), (self._shown_s + elapsed_s) * self.is_open
        if self._waiting and self._shown_s > self._lasts_s(self._waiting[0]):
            self.close()
        self.is_open = bool(self._waiting)
        self.pauses = self.is_dialog = self.is_open and self._lasts_s(self._waiting[0]) == math.inf
        before, self._current = self._current, self._waiting[0] if self._waiting else None
        return self.is_open and self._current is not before

    def close_if_read(self) -> None:
        """Driving on is as good as Continue, unless the hand was already on its way when the message came."""
        if self.pauses and self._shown_s > GLANCE_S:
            self.close()

    def close(self) -> None:
        if self._waiting:
            self._waiting.popleft()
        self._shown_s, self.age_s, self.scroll = 0.0, math.inf, 0

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        message = self._waiting[0]
        self.title = message.title or "Message"
        self.dock, self.width = ("top", 540.0) if self.pauses else ("right", 350.0)  # Clear of the windscreen.
        top = self.long_text(canvas, top, message.text.strip(), 22) + 8
        if self.pauses:
            return canvas.buttons(self.width - PADDING - 150, top, 150, [("Continue (Enter)", self.close)], 0)
        canvas.bar(PADDING, top, self.inner, 1 - self._shown_s / (self._lasts_s(message) or 1), AMBER, 2)
        return top

    def _lasts_s(self, message: Message) -> float:
        """One with a time of its own makes way sooner if others are waiting."""
        if message.seconds is not None:
            return min(message.seconds, UNATTENDED_S) if len(self._waiting) > 1 else message.seconds
        return math.inf if self.desk.waits_for_player else UNATTENDED_S

"""All that is drawn over the picture, and the actions that show and hide it."""

import math
from functools import partial

from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.frame import Frame
from runactivity.viewer.hud.desk import Actions, Desk
from runactivity.viewer.hud.labels import Labels
from runactivity.viewer.hud.window import Window
from runactivity.viewer.hud.window_manager import WindowManager
from runactivity.viewer.hud.windows.aid import DrivingAid, Status
from runactivity.viewer.hud.windows.details import Details
from runactivity.viewer.hud.windows.dialogs import MessageBox, PauseMenu, SettingsDialog
from runactivity.viewer.hud.windows.driving import Compass, DrivingDisplay, MessageLine
from runactivity.viewer.hud.windows.help import TABS, Help
from runactivity.viewer.hud.windows.map import Map
from runactivity.viewer.hud.windows.operations import Operations
from runactivity.viewer.hud.windows.report import Report
from runactivity.viewer.hud.windows.stops import NextStops
from runactivity.viewer.hud.windows.track_monitor import Switches, TrackMonitor
from runactivity.viewer.hud.windows.train_list import TrainList

REPORT_AFTER_S = 2.0  # So that the player sees what has happened before the report covers it.
GREETING_M = 5.0  # The briefing goes once the train has run this far.
_FROM_SETTINGS = ("driving_display", "driving_aid")


class Hud:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._labels = desk, Labels(desk)
        self._driving, self._monitor, self._details = DrivingDisplay(desk), TrackMonitor(desk), Details(desk)
        self.line, self.box, self._help = MessageLine(desk), MessageBox(desk), Help(desk)
        # By the action that opens each.
        self.windows: dict[str, Window] = {
            "driving_display": self._driving,
            "driving_aid": DrivingAid(desk),
            "status": Status(desk),
            "message": self.box,
            "compass": Compass(desk),
            "next_stops": NextStops(desk),
            "details": self._details,
            "track_monitor": self._monitor,
            "switches": Switches(desk),
            "train_list": TrainList(desk),
            "operations": Operations(desk),
            "message_line": self.line,
            "map": Map(desk),
            "help": self._help,
            "report": Report(desk),
            "pause_menu": PauseMenu(desk),
            "settings": SettingsDialog(desk),
        }
        self.manager = WindowManager(desk.overlay, list(self.windows.values()))
        self._is_paused = self._greets = False
        self._ended_s = -math.inf if desk.snapshot.ending else 0.0
        self._settled: dict[str, bool] = {}
        self._open_at_first()
        desk.on_change.append(self._follow_settings)
        places = desk.places
        desk.overlay.glyphs.prepare("".join([*places.platforms.names, *places.sidings.names, *places.stations.names]))

    @property
    def pauses(self) -> bool:
        return self._is_paused or any(window.is_open and window.pauses for window in self.windows.values())

    def actions(self) -> Actions:
        desk, driving, labels = self._desk, self._driving, self._labels
        return {
            **{name: partial(self.manager.toggle, window) for name, window in self.windows.items()},
            "pause": partial(self._flip, self, "_is_paused"),
            "pause_menu": self._escape,
            "keys": self._show_keys,
            "short_display": partial(self._flip, driving, "is_short"),
            "odometer": partial(self._flip, driving, "shows_odometer"),
            "reset_odometer": driving.reset_odometer,
            "turn_odometer": driving.turn_odometer,
            "monitor_aspects": partial(self._flip, self._monitor, "shows_aspects"),
            "next_details": self._next_details,
            "place_labels": labels.toggle_places,
            "next_place_labels": labels.next_places,
            "train_labels": labels.toggle_trains,
            "vehicle_labels": labels.toggle_vehicles,
            "confirmations": lambda: desk.change(confirmations=not desk.settings.confirmations),
        }

    def update(self, frame: Frame, is_holding: bool) -> None:
        """`is_holding` says whether a hand is on a control."""
        desk, snapshot = self._desk, frame.snapshot
        desk.frame_s += (frame.elapsed_s - desk.frame_s) * min(2 * frame.elapsed_s + (not desk.frame_s), 1)
        for news in (desk.session.news, desk.said):
            while news:
                self.line.say(news.popleft())
        self.line.let_time_pass(snapshot, frame.elapsed_s, is_holding)
        if desk.settings.displays and self.box.take_messages(snapshot, frame.elapsed_s):
            self.end_greeting()
            self.manager.open(self.box)
        self.line.prompts = not self.box.is_open
        if self._greets and snapshot.player and snapshot.player.state.whole["distance_m"][0] > GREETING_M:
            self.end_greeting()
        self._watch_for_the_end(snapshot, frame.elapsed_s)
        self.manager.update(snapshot, frame.elapsed_s)
        self._labels.update(frame)
        desk.overlay.send()

    def end_greeting(self) -> None:
        """The briefing that greets the player goes when they start to play."""
        if self._greets:
            self._help.close()
        self._greets = False

    def _open_at_first(self) -> None:
        desk = self._desk
        self.line.is_open = self.windows["status"].is_open = desk.settings.displays
        self._follow_settings()
        is_new = desk.snapshot.tick == 0 and not desk.session.is_replaying
        is_welcome = desk.settings.displays and desk.session.attended and is_new
        self._greets = self._help.is_open = is_welcome and desk.snapshot.player is not None
        self.windows["train_list"].is_open = is_welcome and desk.snapshot.player is None

    def _follow_settings(self) -> None:
        settings = self._desk.settings
        for name in _FROM_SETTINGS:
            if self._settled.get(name) != (wanted := settings.displays and getattr(settings, name)):
                self._settled[name] = self.windows[name].is_open = wanted
        self.manager.paint_all_again()

    def _watch_for_the_end(self, snapshot: Snapshot, elapsed_s: float) -> None:
        if not snapshot.ending:
            self._ended_s = 0.0
        elif self._desk.session.attended and not self.box.pauses:
            self._ended_s += elapsed_s
            if self._ended_s > REPORT_AFTER_S:
                self._ended_s = -math.inf
                self.windows["report"].pauses = self._desk.waits_for_player
                self.manager.open(self.windows["report"])

    def _flip(self, owner: object, name: str) -> None:
        setattr(owner, name, not getattr(owner, name))
        self.manager.paint_all_again()

    def _escape(self) -> None:
        """Closes what is in the way or, if nothing is, opens the menu."""
        self._greets = False
        if window := self.manager.dialog or (self.windows["map"] if self.windows["map"].is_open else None):
            window.close()
        elif self._is_paused:
            self._is_paused = False
        else:
            self.manager.open(self.windows["pause_menu"])

    def _show_keys(self) -> None:
        self._help.turn_to(TABS.index("Keys"))
        self.manager.open(self._help)

    def _next_details(self) -> None:
        self._details.turn_to(self._details.page + self._details.is_open)
        self.manager.open(self._details)

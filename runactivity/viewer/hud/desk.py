"""What the windows and the keys work with."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from runactivity.reports.debrief import Debrief
from runactivity.reports.units import Units
from runactivity.session import Session
from runactivity.settings.store import change_settings
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cab.footplate import Footplate, wire_volts_of
from runactivity.viewer.cameras.director import Cameras
from runactivity.viewer.hud.overlay import Overlay
from runactivity.viewer.hud.places import Places
from runactivity.viewer.hud.units import DisplayUnits
from runactivity.viewer.input.bindings import Bindings
from runactivity.viewer.processes.updater import UpdaterProcess

Actions = dict[str, Callable[[], object]]  # An action that returns a sentence has it shown.


class Desk:
    def __init__(self, session: Session, updater: UpdaterProcess, cameras: Cameras, overlay: Overlay) -> None:
        self.session, self.simulator = session, session.simulator
        self.updater, self.cameras, self.overlay, self.send = updater, cameras, overlay, updater.send
        self.places = Places(self.simulator.railway)
        self.actions: Actions = {}
        self.settings = self.simulator.settings
        self.on_change: list[Callable[[], None]] = []
        self.said: deque[str] = deque()  # Not yet shown.
        self.awaited_key: str | None = None  # The action that the next key will be given to.
        self.frame_s = 0.0  # Smoothed.
        self._footplate: Footplate | None = None
        self._follow_settings()

    @property
    def snapshot(self) -> Snapshot:
        return self.updater.interval.after

    def footplate(self, snapshot: Snapshot) -> Footplate:
        """There must be a player. The windows of one frame share it."""
        if self._footplate is None or self._footplate.snapshot is not snapshot:
            self._footplate = Footplate(snapshot, wire_volts_of(self.simulator.route_file))
        return self._footplate

    @property
    def waits_for_player(self) -> bool:
        """Whether a message may stop the clock. It must not hold up a replay, or a run with a time limit."""
        session = self.session
        return session.attended and not session.is_replaying and session.end_tick is None

    def debrief(self) -> Debrief:
        with self.updater.lock:
            return self.session.debrief()

    def act(self, action: str) -> None:
        if action in self.actions and isinstance(answer := self.actions[action](), str):
            self.said.append(answer)

    def change(self, **changes: Any) -> None:
        """Takes effect now, and is remembered if the settings can be written."""
        self.settings = self.settings.model_copy(update=changes)
        with suppress(OSError):
            change_settings(**changes)
        self._follow_settings()

    def _follow_settings(self) -> None:
        settings, simulator = self.settings, self.simulator
        self.units = DisplayUnits(Units.chosen(settings.units, simulator.route_file.metric).metric)
        self.bindings = Bindings(settings.keys, settings.buttons, simulator.problems)
        self.overlay.magnification = settings.interface_scale
        self.cameras.field_of_view_deg = settings.field_of_view_deg
        for follow in self.on_change:
            follow()

"""The panels over the picture: the driving display, messages, the briefing and help."""

from runactivity.content.briefing import briefing
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.overlay import AMBER, GREY, WHITE, Overlay, Panel
from runactivity.viewer.hud.readings import Units, driving_rows, warning

REFRESH_S = 0.1
NOTICE_TICKS = 4 * TICKS_PER_S
_HELP = (
    ("Reverser", "reverser_up", "reverser_down"),
    ("Throttle", "throttle_up", "throttle_down"),
    ("Train brake on, off", "train_brake_up", "train_brake_down"),
    ("Engine brake on, off", "engine_brake_up", "engine_brake_down"),
    ("Dynamic brake", "dynamic_brake_up", "dynamic_brake_down"),
    ("Emergency", "emergency_toggle"),
    ("Horn", "horn_hold"),
    ("Views", "camera_cab", "camera_front", "camera_rear", "camera_trackside", "camera_free"),
    ("Autopilot", "autopilot"),
    ("Pause", "pause_menu"),
    ("This help", "help"),
)


class Hud:
    def __init__(self, overlay: Overlay, simulator: Simulator, keys: dict[str, str], greets: bool) -> None:
        """If it `greets`, the briefing and the keys show until the train has started."""
        settings = simulator.settings
        self._overlay = overlay
        self._units = Units(simulator.route_file.metric if settings.units == "route" else settings.units == "metric")
        self._briefing_text = briefing(simulator.scenario.header, simulator.player.spec.vehicles)
        names = {
            action: key.replace("control-", "ctrl+").replace("alt-", "alt+").replace("shift-", "shift+").title()
            for action, key in keys.items()
        }
        self._help_text = (
            "\n".join(row[0] for row in _HELP),
            "\n".join("   ".join(names[action] for action in row[1:]) for row in _HELP),
        )
        self._paused_text = f"Paused\n{names['pause_menu']} resumes. {names['quit']} ends the run."
        self._quit_key = names["quit"]
        self._driving, self._help = Panel(overlay, (0, 0), 14, (GREY, WHITE)), Panel(overlay, (1, 1), 14, (GREY, WHITE))
        self._briefing = Panel(overlay, (1, 0), 14, wrap=400)
        self._message, self._banner = (
            Panel(overlay, (0.5, 0.94), 18, (AMBER,)),
            Panel(overlay, (0.5, 0.3), 22, wrap=700),
        )
        self.shows_driving, self.shows_help, self._greeting = settings.driving_display, greets, greets
        self._since_s = REFRESH_S

    def toggle_help(self) -> None:
        self.shows_help, self._greeting = not self.shows_help, False

    def update(self, snapshot: Snapshot, elapsed_s: float, paused: bool, speed: int) -> None:
        self._since_s += elapsed_s
        if elapsed_s > 0 and self._since_s < REFRESH_S:
            return
        self._since_s = 0.0
        self._overlay.fit()
        if self._greeting and abs(snapshot.player.state.whole[0].speed_mps) > 2:
            self.toggle_help()
        rows = (
            driving_rows(snapshot, self._units) + [("Time runs", f"{speed} times as fast")] * (speed > 1)
            if self.shows_driving
            else []
        )
        self._driving.show(*("\n".join(column) for column in zip(*rows, strict=True)), steady=True)
        self._briefing.show(self._briefing_text * self.shows_help)
        self._help.show(*(self._help_text * self.shows_help))
        notice = snapshot.notice
        self._message.show(notice.text if notice and snapshot.tick - notice.tick < NOTICE_TICKS else warning(snapshot))
        # Someone who drives on after the end wants the view back.
        at_rest = abs(snapshot.player.state.whole[0].speed_mps) < 0.1 or snapshot.is_wrecked
        ending = f"{snapshot.ending}\n{self._quit_key} ends the run." if snapshot.ending and at_rest else ""
        self._banner.show(self._paused_text if paused else ending)

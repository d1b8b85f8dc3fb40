"""The driving display (F5), the compass and the line of messages."""

import math

from runactivity.formats.globe import on_the_globe
from runactivity.reports.units import clock
from runactivity.simulator.physics.records import TICKS_PER_S
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.hud import readings
from runactivity.viewer.hud.canvas import CENTRE, RIGHT, Canvas
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.hindrances import alarm, hindrance
from runactivity.viewer.hud.readings import Row
from runactivity.viewer.hud.style import (
    AMBER,
    BACKING,
    BLUE,
    DIM,
    GREY,
    PADDING,
    RED,
    ROW,
    SMALL,
    STRONG,
    WHITE,
    Colour,
)
from runactivity.viewer.hud.window import Window

NOTICE_S, CONFIRMATION_S = 5.0, 2.0


class DrivingDisplay(Window):
    width, refresh_s = 236.0, 0.15

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.is_short = self.shows_odometer = False
        self._odometer_zero_m, self._counts_down = 0.0, False

    def reset_odometer(self) -> str:
        """Counting down, it reaches nothing when the rear of the train is where the front was."""
        if train := self.desk.snapshot.player:
            self._odometer_zero_m = train.state.whole["distance_m"].item() + train.spec.length_m * self._counts_down
        self.shows_odometer = True
        return "Odometer reset"

    def turn_odometer(self) -> str:
        self._counts_down = not self._counts_down
        self.reset_odometer()
        return "The odometer counts " + ("down from the train's length" if self._counts_down else "up")

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        cab, units = self.desk.footplate(snapshot), self.desk.units
        first = [Row("Time", clock(snapshot.clock_s)), Row("Speed", units.speed(cab.speed_mps))]
        last = readings.lit_switches(cab)
        if self.shows_odometer:
            run_m = cab.now.distance_m - self._odometer_zero_m
            last.append(Row("Odometer", units.distance(-run_m if self._counts_down else run_m)))
        groups = [first, readings.lever_readings(cab)]
        if not self.is_short:
            first += readings.line_readings(cab, units)
            groups += [readings.brake_readings(cab, units), readings.engine_readings(cab, units)]
            last += [Row("Frames a second", f"{1 / (self.desk.frame_s or 1):.0f}", GREY)] * bool(self.desk.frame_s)
        for number, group in enumerate(filter(None, [*groups, last])):
            top = self.rule(canvas, top) if number else top
            for label, value, colour, share in group:
                top = self.pair(canvas, top, label, value, colour if share is None else WHITE)
                if share is not None:
                    canvas.bar(PADDING, top + 1, self.inner, share, colour, 2)
                    top += 4
        return top


class Compass(Window):
    dock, width, refresh_s, needs_player = "top", 300.0, 0.1, False
    _POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
    _PITCH = 2.2  # Points to a degree.

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        view, middle = self.desk.cameras.view, self.width / 2
        heading = math.degrees(math.atan2(view.forward[0], view.forward[2])) % 360
        for mark in range(15 * math.ceil((heading - 58) / 15), int(heading) + 59, 15):
            x = middle + (mark - heading) * self._PITCH
            canvas.box(x, top + 16, 1, 5, DIM)
            if mark % 45 == 0:
                canvas.text(x, top + 7, self._POINTS[mark // 45 % 8], WHITE, STRONG, CENTRE)
        canvas.box(middle - 1, top + 14, 2, 9, AMBER)
        canvas.text(middle, top + 32, f"{round(heading) % 360}°", AMBER, SMALL, CENTRE)
        if place := on_the_globe(view.eye[0], view.eye[2]):
            north, east = place
            canvas.text(PADDING, top + 32, f"{abs(north):.4f}° {'NS'[north < 0]}", GREY, SMALL)
            across = f"{abs(east):.4f}° {'EW'[east < 0]}"
            canvas.text(self.width - PADDING, top + 32, across, GREY, SMALL, RIGHT)
        return top + 38


class MessageLine(Window):
    """Alarms, why the train will not move, the simulator's notices, and confirmations."""

    dock, width, refresh_s, needs_player, backing = "bottom", 760.0, 0.15, False, None

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._controls: list[str] = []
        self._said, self._said_s, self._moved_s = "", 0.0, 0.0
        self._notice = desk.snapshot.notice
        self.pointed_at: str | None = None  # A control in the cab.
        self.prompts = True  # Whether to suggest what to do next, which an activity's message may be doing.

    def say(self, text: str) -> None:
        self._said, self._said_s, self.age_s = text, NOTICE_S, math.inf

    def confirm(self, controls: list[str]) -> None:
        self._controls, self._moved_s, self.age_s = controls, CONFIRMATION_S, math.inf

    def let_time_pass(self, snapshot: Snapshot, elapsed_s: float, is_holding: bool) -> None:
        self._said_s -= elapsed_s
        self._moved_s -= elapsed_s * (not is_holding)
        if (notice := snapshot.notice) != self._notice:
            self._notice = notice
            if notice and snapshot.tick - notice.tick < NOTICE_S * TICKS_PER_S * self.desk.updater.speed:
                self.say(notice.text)

    def lines(self, snapshot: Snapshot) -> list[tuple[str, Colour]]:
        lines = [(self._said * (self._said_s > 0), AMBER)]
        if snapshot.player:
            cab = self.desk.footplate(snapshot)
            lines = [
                (alarm(cab), RED),
                *lines,
                (hindrance(cab) if self.prompts or cab.controls.throttle else "", WHITE),
            ]
            lines += [
                (f"{readings.title(name, cab)}: {readings.position(name, cab)}", BLUE) for name in self._named(cab)
            ]
        return [(self.desk.bindings.with_keys(text), colour) for text, colour in lines if text]

    def _named(self, cab: Footplate) -> list[str]:
        """The controls that have just been moved, or else the one under the pointer."""
        is_confirming = self._moved_s > 0 and self.desk.settings.confirmations
        moved = [control for control in self._controls if is_confirming and readings.is_fitted(control, cab)]
        return moved or ([self.pointed_at] if self.pointed_at else [])

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        bottom = 0.0
        for text, colour in self.lines(snapshot):
            rows = canvas.wrap(text, self.inner - 8, STRONG)[:3]
            width, height = max(canvas.width_of(row, STRONG) for row in rows) + 28, len(rows) * ROW + 8
            canvas.box((self.width - width) / 2, bottom, width, height, BACKING, 13)
            for number, row in enumerate(rows):
                canvas.text(self.width / 2, bottom + 4 + (number + 0.5) * ROW, row, colour, STRONG, CENTRE)
            bottom += height + 4
        return bottom

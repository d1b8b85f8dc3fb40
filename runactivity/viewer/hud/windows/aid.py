"""The driving aid: the speed, the next limit, signal and stop, and when to brake for them."""

import math

from runactivity.reports.units import clock
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.hud.braking import Target, aspect_look, next_braking, present_braking, speed_colour
from runactivity.viewer.hud.canvas import CENTRE, RIGHT, Canvas
from runactivity.viewer.hud.names import train_name
from runactivity.viewer.hud.style import (
    AMBER,
    BLACK,
    BLUE,
    DIM,
    FAINT,
    FIGURE,
    GREEN,
    GREY,
    ORANGE,
    PADDING,
    RED,
    SMALL,
    STRONG,
    WHITE,
    Colour,
)
from runactivity.viewer.hud.units import NO_LIMIT_MPS, NOTHING, DisplayUnits, minutes
from runactivity.viewer.hud.window import Window

WARNING_S = 45.0  # How long before it is due the aid starts counting down to braking.
NEAR_ENOUGH = 0.08  # Of the distance left: braking that would end within this of a stop is right.
_CELLS = (160.0, 262.0, 380.0)


def advice(cab: Footplate, units: DisplayUnits) -> tuple[str, Colour, float]:
    """A sentence, its colour, and how full the bar over it is."""
    snapshot, warning_m = cab.snapshot, WARNING_S * cab.speed_mps
    if snapshot.leave_at_s is not None and cab.is_standing:
        left_s = max(snapshot.leave_at_s - snapshot.clock_s, 0)
        return f"Boarding: leave in {minutes(left_s)}", BLUE, 1 - left_s / 60
    due, braking = next_braking(cab), present_braking(cab)
    if due is None or due[0] > warning_m:
        return "", WHITE, 0.0
    if braking and (enough := _if_enough(*braking, units)):
        return enough, GREEN, 1.0
    free_m, target = due
    reason = target.name or units.speed(target.speed_mps)
    if free_m <= 0:
        return f"{'Not yet slowing enough' if braking else 'Brake now'} for {reason}", ORANGE, 1.0
    return f"Brake in {units.distance(10 * math.ceil(free_m / 10))} for {reason}", AMBER, 1 - free_m / warning_m


def _if_enough(spare_m: float, target: Target, units: DisplayUnits) -> str:
    """A platform may be overrun by a little, but nothing else."""
    leeway_m = max(NEAR_ENOUGH * target.away_m, 5.0)
    if spare_m < -leeway_m * (target.kind == "call"):
        return ""
    if target.name and spare_m > leeway_m:
        return f"Stopping {units.distance(5 * round(spare_m / 5))} short of {target.name}"
    return f"Slowing enough for {target.name or units.speed(target.speed_mps)}"


class DrivingAid(Window):
    dock, width, refresh_s = "top", 540.0, 0.15

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        cab, units = self.desk.footplate(snapshot), self.desk.units
        colour = speed_colour(cab.speed_mps, cab.now.limit_mps)
        canvas.text(
            68, top + 19, units.bare_speed(cab.speed_mps), colour if colour in (ORANGE, RED) else WHITE, FIGURE, RIGHT
        )
        canvas.text(72, top + 24, units.of_speed[1], GREY, SMALL)
        if 0 < cab.now.limit_mps < NO_LIMIT_MPS:
            canvas.disc(128, top + 19, 18, RED)
            canvas.disc(128, top + 19, 14.5, WHITE)
            canvas.text(128, top + 19, units.bare_speed(cab.now.limit_mps), BLACK, STRONG, CENTRE)
        cells = self._limit(snapshot), self._signal(snapshot), self._stop(snapshot)
        for left, right, (label, value, ink) in zip(_CELLS, (*_CELLS[1:], self.width), cells, strict=True):
            canvas.box(left - 4, top + 3, 1, 32, FAINT)
            canvas.text(left + 6, top + 10, label, GREY, SMALL, most=right - left - 14)
            canvas.text(left + 6, top + 28, value, ink, STRONG, most=right - left - 14)
        text, ink, share = advice(cab, units)
        if not text:
            return top + 38
        canvas.bar(PADDING, top + 45, self.inner, share, ink, 3)
        canvas.text(self.width / 2, top + 59, text, ink, STRONG, CENTRE, self.inner)
        return top + 66

    def _limit(self, snapshot: Snapshot) -> tuple[str, str, Colour]:
        if snapshot.next_limit is None:
            return "Next limit", NOTHING, DIM
        away_m, speed_mps = snapshot.next_limit
        return f"In {self.desk.units.distance(away_m)}", self.desk.units.limit(speed_mps), WHITE

    def _signal(self, snapshot: Snapshot) -> tuple[str, str, Colour]:
        if (signal := self.desk.footplate(snapshot).next_signal) is None:
            return "Signal", NOTHING, DIM
        name, colour = aspect_look(signal.aspect)
        limit = f" {self.desk.units.bare_speed(signal.speed_mps)}" if 0 < signal.speed_mps < NO_LIMIT_MPS else ""
        away = self.desk.units.distance(signal.at_m - snapshot.front_m)
        return f"Signal, {away}", f"● {'Pass with care' if signal.permitted else name + limit}", colour

    def _stop(self, snapshot: Snapshot) -> tuple[str, str, Colour]:
        if (call := snapshot.next_call) is None:
            return "Next stop", NOTHING, DIM
        if snapshot.leave_at_s is not None:
            return f"Leave at {clock(snapshot.leave_at_s)}", call.station, WHITE
        away = self.desk.units.distance(snapshot.call_distance_m) or "Next stop"
        is_late = snapshot.clock_s > call.booked_arrival_s + 60
        return f"{away}, due {clock(call.booked_arrival_s)[:5]}", call.station, ORANGE if is_late else WHITE


class Status(Window):
    """Says so whenever the player is not simply driving in real time."""

    dock, width, needs_player, backing = "top", 700.0, False, None

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        desk, followed = self.desk, self.desk.cameras.train
        parts = ["Paused"] * desk.updater.paused
        parts += [f"Time runs {desk.updater.speed} times as fast"] * (desk.updater.speed > 1)
        parts += [desk.bindings.with_keys("Replay: {take_over} takes over")] * desk.session.is_replaying
        if followed and followed.kind != "player":
            parts += [
                f"Watching {train_name(followed)}",
                desk.units.speed(abs(followed.state.whole["speed_mps"].item())),
            ]
        parts += [clock(snapshot.clock_s)] * (snapshot.player is None)
        if not parts:
            return 0.0
        text = "  ·  ".join(parts)
        width = min(canvas.width_of(text, STRONG) + 28, self.width)
        canvas.box((self.width - width) / 2, 0, width, 24, AMBER, 12)
        canvas.text(self.width / 2, 12, text, BLACK, STRONG, CENTRE, self.inner)
        return 16.0

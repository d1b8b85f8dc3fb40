"""The track monitor (F4) and the switch window (F8)."""

import math
from functools import partial

from runactivity.simulator.commands import ThrowSwitch
from runactivity.simulator.signalling.views import Feature
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.braking import aspect_look, speed_colour
from runactivity.viewer.hud.canvas import CENTRE, RIGHT, Canvas
from runactivity.viewer.hud.style import (
    AMBER,
    BLACK,
    BLUE,
    DIM,
    FAINT,
    GREEN,
    GREY,
    LIT,
    PADDING,
    RED,
    SMALL,
    WHITE,
    Colour,
)
from runactivity.viewer.hud.units import MILE, NO_LIMIT_MPS
from runactivity.viewer.hud.window import Window

REACH_M = 5000.0
STRIP, RAIL_X, LABEL = 300.0, 68.0, 13.0
_RANKS = {"signal": 0, "milepost": 2}  # Labels are placed in this order, each shifted to clear those before it.
_SHIFTS = (0, -4, 4, -8, 8, -LABEL, LABEL, -18, 18)
_MODES = {"auto": "Automatic", "manual": "Manual", "explorer": "Explorer"}
# Each one's mark on the line, its colour, and what it is called if it has no text.
_MARKS = {
    "train": ("■", AMBER, "Train"),
    "authority": ("▬", RED, "End of authority"),
    "end": ("▬", RED, "End of the line"),
    "reversal": ("↺", WHITE, "Reverse"),
    "wait": ("◆", WHITE, "Wait"),
}


class TrackMonitor(Window):
    title, dock, width = "Track monitor", "right", 210.0
    shows_aspects = True

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        cab, units, outlook = self.desk.footplate(snapshot), self.desk.units, snapshot.outlook
        colour = speed_colour(cab.speed_mps, cab.now.limit_mps)
        top = self.pair(canvas, top, "Speed", units.speed(cab.speed_mps))
        top = self.pair(canvas, top, "In a minute", units.speed(cab.in_a_minute_mps))
        top = self.pair(canvas, top, "Limit", units.limit(cab.now.limit_mps))
        top = self.pair(
            canvas, top, "Routes", *(("Out of control", RED) if outlook.tripped else (_MODES[outlook.mode],))
        )
        top = self.rule(canvas, top) + 8
        both_ways = outlook.mode != "auto"
        train_y = top + STRIP * (0.62 if both_ways else 0.95)
        canvas.box(RAIL_X - 2, top, 4, STRIP, colour, 2)
        self._paint_line(canvas, train_y - 8, top - train_y + 8, outlook.ahead, snapshot.front_m)
        if both_ways:
            rear_m = snapshot.front_m - cab.train.spec.length_m
            self._paint_line(canvas, train_y + 8, top + STRIP - train_y - 8, outlook.behind, rear_m)
        canvas.box(RAIL_X - 6, train_y - 8, 12, 16, WHITE, 3)
        is_backing = cab.controls.reverser * cab.fixed.facing * outlook.direction < 0
        canvas.text(RAIL_X, train_y, "▼" if is_backing else "▲", BLACK, SMALL, CENTRE)
        return top + STRIP + 2

    def _paint_line(
        self, canvas: Canvas, start: float, length: float, features: tuple[Feature, ...], end_m: float
    ) -> None:
        """`length` is negative up the window. The scale is finest near the train."""
        units, sense = self.desk.units, math.copysign(1, length)

        def level(at_m: float) -> float:
            return start + length * math.sqrt(min(max((end_m - at_m) * sense, 0) / REACH_M, 1.0))

        for away_m in (100, 500, 1000, 2000, 4000) if units.metric else (MILE / 17.6, MILE / 2, MILE, 2 * MILE):
            y = level(end_m - sense * away_m)
            canvas.box(RAIL_X - 12, y, 8, 1, DIM)
            canvas.text(RAIL_X - 15, y, units.distance(away_m), DIM, SMALL, RIGHT)
        taken: list[float] = []
        for feature in sorted(features, key=lambda feature: _RANKS.get(feature.kind, 1)):
            y = level(feature.at_m)
            label, colour = self._paint_mark(canvas, feature, y, level(feature.at_m - sense * feature.length_m))
            shifts = _SHIFTS[:1] if feature.kind == "milepost" else _SHIFTS
            free = (y + shift for shift in shifts if all(abs(y + shift - other) >= LABEL for other in taken))
            if label and (label_y := next(free, None)) is not None:
                canvas.text(RAIL_X + 14, label_y, label, colour, SMALL, most=self.width - RAIL_X - 20)
                taken.append(label_y)

    def _paint_mark(self, canvas: Canvas, feature: Feature, y: float, far_y: float) -> tuple[str, Colour]:
        """Returns its label."""
        units = self.desk.units
        limit = units.speed(feature.speed_mps) if 0 < feature.speed_mps < NO_LIMIT_MPS else ""
        if feature.kind == "signal":
            name, colour = aspect_look(feature.aspect) if self.shows_aspects else ("Signal", GREY)
            canvas.disc(RAIL_X, y, 7, BLACK)
            canvas.disc(RAIL_X, y, 5, colour)
            return f"{name} {limit * self.shows_aspects}", colour
        if feature.kind == "platform":
            canvas.box(RAIL_X + 5, min(y, far_y), 4, max(abs(far_y - y), 3), BLUE, 1)
            return feature.text, BLUE
        if feature.kind == "switch":
            canvas.line((RAIL_X, y), (RAIL_X + (-7 if feature.text == "left" else 7), y - 6), 2, GREY)
            return "", GREY
        if feature.kind in _MARKS:
            mark, colour, name = _MARKS[feature.kind]
            canvas.text(RAIL_X, y, mark, colour, align=CENTRE)
            return feature.text or name, colour
        canvas.box(RAIL_X - 5, y, 10, 1, WHITE if limit else DIM)
        return (limit, WHITE) if feature.kind == "limit" else (feature.text, DIM)


class Switches(Window):
    title, dock, width = "Switches", "right", 210.0

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        outlook, half = snapshot.outlook, self.inner / 2 - 2
        for left, name, switch in (
            (PADDING, "Ahead", outlook.switch_ahead),
            (PADDING + half + 4, "Behind", outlook.switch_behind),
        ):
            x = left + half / 2
            is_lit = switch and canvas.hotspot(
                left, top, half, 84, partial(self.desk.send, ThrowSwitch(switch.number)), name
            )
            canvas.box(left, top, half, 84, LIT if is_lit else FAINT, 5)
            canvas.text(x, top + 11, name, GREY, SMALL, CENTRE)
            if switch is None:
                canvas.text(x, top + 44, "None", DIM, align=CENTRE)
                continue
            colour = RED if switch.number in snapshot.signalling.locked else GREEN
            side = -14 if switch.text == "left" else 14
            canvas.line((x, top + 46), (x - side, top + 26), 3, DIM)
            canvas.line((x, top + 46), (x + side, top + 26), 4, colour)
            canvas.line((x, top + 46), (x, top + 62), 4, colour)
            canvas.text(
                x, top + 74, self.desk.units.distance(abs(switch.at_m - snapshot.front_m)), WHITE, SMALL, CENTRE
            )
        return top + 86

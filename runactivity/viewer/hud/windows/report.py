"""The report on screen: how the run has gone."""

from functools import partial

import numpy as np

from runactivity.reports.debrief import Debrief
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.canvas import CENTRE, RIGHT, Canvas, Choice
from runactivity.viewer.hud.style import (
    AMBER,
    BLUE,
    FAINT,
    FIGURE,
    GREEN,
    GREY,
    HEADING,
    ORANGE,
    PADDING,
    RED,
    ROW,
    SMALL,
    SOLID_BACKING,
    WHITE,
)
from runactivity.viewer.hud.units import NO_LIMIT_MPS, clock_or_dash
from runactivity.viewer.hud.window import Window

PLOT_HEIGHT, PLOT_POINTS, FIGURES, STOPS = 84.0, 240, 5, 7
_VERDICTS = {"completed": ("Completed", GREEN), "failed": ("Failed", RED), None: ("So far", WHITE)}


def paint_debrief(window: Window, canvas: Canvas, top: float, debrief: Debrief) -> float:
    verdict, colour = _VERDICTS.get(debrief.outcome, ("Ended", WHITE))
    canvas.text(PADDING, top + 10, verdict, colour, HEADING)
    lost = "; ".join(f"{reason} \N{MINUS SIGN}{points}" for reason, points in debrief.penalties)
    canvas.text(PADDING, top + 32, " ".join([debrief.reason, *debrief.remarks]).strip(), most=window.inner - 80)
    canvas.text(PADDING, top + 50, lost, ORANGE, SMALL, most=window.inner - 80)
    if debrief.score is not None:
        canvas.text(window.width - 46, top + 16, str(debrief.score), AMBER, FIGURE, CENTRE)
        canvas.text(window.width - 46, top + 40, "of 100", GREY, SMALL, CENTRE)
    top = window.rule(canvas, top + 58)
    rows, width = debrief.rows[: 3 * FIGURES], (window.inner + 24) / 3
    depth = -(-len(rows) // 3)
    for number, (label, value) in enumerate(rows):
        left, y = PADDING + number // depth * width, top + (number % depth + 0.5) * ROW
        canvas.text(left, y, label, GREY, SMALL, most=width - 30 - canvas.width_of(value, SMALL))
        canvas.text(left + width - 24, y, value, WHITE, SMALL, RIGHT)
    top = _paint_speeds(window, canvas, top + depth * ROW + 6, debrief)
    if not debrief.stops:
        return top
    cells = [
        (
            stop.station,
            *map(clock_or_dash, (stop.booked_arrival_s, stop.arrival_s, stop.booked_departure_s, stop.departure_s)),
            "" if stop.arrival_s is None else window.desk.units.distance(abs(stop.error_m)),
            stop.verdict,
        )
        for stop in debrief.stops
    ]
    colours = [RED if stop.missed else GREY if stop.arrival_s is None else WHITE for stop in debrief.stops]
    headings = ("Station", " Due", " Arrived", " Leaves", " Left", " Off the mark", " Verdict")
    return window.long_table(canvas, top, headings, cells, colours, STOPS)


def _paint_speeds(window: Window, canvas: Canvas, top: float, debrief: Debrief) -> float:
    """Speed against distance, under the limit."""
    if len(debrief.distance_m) < 2 or debrief.distance_m[-1] < 10:
        return top
    units, along_m = window.desk.units, np.linspace(0, debrief.distance_m[-1], PLOT_POINTS)
    speeds, limits = (np.interp(along_m, debrief.distance_m, mps) for mps in (debrief.speed_mps, debrief.limit_mps))
    highest = max(speeds.max(), limits[limits < NO_LIMIT_MPS].max(initial=1.0))
    canvas.box(PADDING, top, window.inner, PLOT_HEIGHT, FAINT, 4)
    for mps, thickness, colour in ((np.fmin(limits, highest), 1.2, RED), (speeds, 2.0, BLUE)):
        across = np.linspace(PADDING + 4, window.width - PADDING - 4, PLOT_POINTS)
        points = np.column_stack((across, top + PLOT_HEIGHT - 4 - (PLOT_HEIGHT - 22) * mps / highest))
        canvas.lines(points[:-1], points[1:], thickness, colour)
    canvas.text(PADDING + 6, top + 9, f"Speed and limit, up to {units.speed(highest)}", GREY, SMALL)
    canvas.text(window.width - PADDING - 6, top + 9, units.distance(along_m[-1]), GREY, SMALL, RIGHT)
    return top + PLOT_HEIGHT + 6


class Report(Window):
    title, dock, width, backing, refresh_s = "Report", "centre", 720.0, SOLID_BACKING, 2.0
    needs_player, is_dialog, pauses = False, True, True

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        top = paint_debrief(self, canvas, top, self.desk.debrief())
        choices: list[Choice] = [
            ("Look around" if snapshot.is_wrecked else "Drive on", self.close),
            ("Rewind 30 seconds", partial(self.desk.act, "rewind")),
            ("Quit", partial(self.desk.act, "quit")),
        ]
        return canvas.buttons(PADDING, top + 8, self.inner, choices)

"""The next stops (F10), and the timetable that the help shows too."""

from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.canvas import Canvas
from runactivity.viewer.hud.style import AMBER, BLUE, GREY, PADDING, RED, WHITE, Colour
from runactivity.viewer.hud.units import clock_or_dash, minutes
from runactivity.viewer.hud.window import Window

HEADINGS = ("Station", " Distance", " Due", " Arrived", " Leaves", " Left")


def timetable(window: Window, snapshot: Snapshot) -> tuple[list[list[str]], list[Colour]]:
    rows, colours, following = [], [], snapshot.next_call
    for call, visit in zip(snapshot.calls, snapshot.visits, strict=True):
        is_ahead = following and visit.arrival_s is None and not visit.missed and call.stage == following.stage
        away_m = snapshot.call_distance_m + call.stop_m - following.stop_m if following and is_ahead else float("nan")
        times = call.booked_arrival_s, visit.arrival_s, call.booked_departure_s, visit.departure_s
        away = "Missed" if visit.missed else window.desk.units.distance(away_m)
        rows.append([call.station, away, *map(clock_or_dash, times)])
        colours.append(RED if visit.missed else AMBER if call == following else GREY if visit.departure_s else WHITE)
    return rows, colours


class NextStops(Window):
    title, dock, width, refresh_s = "Next stops", "top", 540.0, 0.5

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        if not snapshot.calls:
            return canvas.paragraph(PADDING, top, self.inner, "This train has no booked stops.", GREY)
        rows, colours = timetable(self, snapshot)
        first = max((colours.index(AMBER) if AMBER in colours else len(rows) - 1) - 1, 0)
        top = self.table(canvas, top, HEADINGS, rows[first : first + 3], colours[first:])
        if snapshot.leave_at_s is None:
            return top
        text = f"Boarding ends in {minutes(max(snapshot.leave_at_s - snapshot.clock_s, 0))}"
        return canvas.paragraph(PADDING, top + 2, self.inner, text, BLUE)

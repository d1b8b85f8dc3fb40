"""The help (F1): briefing, keys, timetable, work orders, procedures and evaluation."""

from functools import partial
from itertools import zip_longest

from runactivity.content.briefing import briefing
from runactivity.settings.keys import KEY_TABLE
from runactivity.simulator.physics.records import DIESEL, ELECTRIC, STEAM
from runactivity.simulator.snapshot import Snapshot
from runactivity.viewer.hud.canvas import CENTRE, Canvas
from runactivity.viewer.hud.style import (
    AMBER,
    BLACK,
    BODY,
    FAINT,
    GREY,
    LIT,
    PADDING,
    SMALL,
    SOLID_BACKING,
    STRONG,
    WHITE,
)
from runactivity.viewer.hud.window import Window
from runactivity.viewer.hud.windows.report import paint_debrief
from runactivity.viewer.hud.windows.stops import HEADINGS, timetable

TABS = ("Briefing", "Keys", "Timetable", "Work orders", "Procedures", "Evaluation")
KEY_ROW = 22.0
KeyLine = tuple[str, list[str]]  # A label and its actions. A heading has none.
_FIRST_KEYS: list[KeyLine] = [
    ("Reverser forward, back", ["reverser_up", "reverser_down"]),
    ("Throttle more, less", ["throttle_up", "throttle_down"]),
    ("Train brake on, off", ["train_brake_up", "train_brake_down"]),
    ("Horn", ["horn_hold"]),
    ("Cab, outside and trackside views", ["camera_cab", "camera_front", "camera_trackside"]),
    ("Track monitor", ["track_monitor"]),
    ("Autopilot", ["autopilot"]),
    ("Menu; this help", ["pause_menu", "help"]),
]
_ALL_KEYS: list[KeyLine] = [
    line
    for heading, rows in KEY_TABLE.items()
    for line in ((heading, []), *((label, list(row)) for label, row in rows.items()))
]
_STARTING = {
    ELECTRIC: "Raise the pantograph with {pantograph_toggle}, close the breaker with {breaker_on} and wait for power.",
    DIESEL: "Start the engine with {engine_toggle} and let it idle. With a gearbox, engage first gear with {gear_up}.",
    STEAM: "Wait for the boiler's pressure. The fireman looks after the fire unless you press {manual_firing_toggle}."
    " Open the cylinder cocks with {cylinder_cocks_toggle} for the first few turns, and shorten the cut-off"
    " with {reverser_down} as the speed rises.",
}
_DRIVING = (
    "To move off, shut the doors, put the reverser forward with {reverser_up}, hold {train_brake_down} until the train"
    " brake is released, and open the throttle with {throttle_up}.",
    "To stop, shut the throttle with {throttle_down} and apply the train brake with {train_brake_up}. The driving aid"
    " at the top of the screen says when. A long train's brakes take time to act and to release.",
    "To change ends, stop, shut the throttle, put the reverser in neutral and press {change_cab}.",
    "To couple, run gently up to the other vehicles. To uncouple, press {operations} and click a coupler.",
    "At a signal that stays at danger, {pass_signal_ahead} asks to pass it. After a mistake, {rewind} goes back.",
)


class Help(Window):
    title, dock, width, backing, refresh_s = "Help", "centre", 780.0, SOLID_BACKING, 1.0
    needs_player, is_dialog = False, True
    tab, room, first_button = 0, 480.0, -1

    def turn_to(self, tab: int) -> None:
        self.tab, self.scroll = tab, 0

    def close(self) -> None:
        super().close()
        self.desk.awaited_key = None

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        tabs = [(name, partial(self.turn_to, number)) for number, name in enumerate(TABS)]
        top = canvas.buttons(PADDING, top, self.inner, tabs, self.tab) + 10
        pages = (self._briefing, self._keys, self._timetable, self._work_orders, self._procedures, self._evaluation)
        return pages[self.tab](canvas, top, snapshot)

    def _briefing(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        vehicles = snapshot.player.spec.vehicles if snapshot.player else ()
        name, _, text = briefing(self.desk.simulator.scenario.header, vehicles).partition("\n\n")
        top = self.long_text(canvas, self.heading(canvas, top, name) + 4, text, 15)
        return self._paint_keys(canvas, self.rule(canvas, top + 8), _FIRST_KEYS[:4], _FIRST_KEYS[4:])

    def _keys(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        half = next(row for row in range(len(_ALL_KEYS) // 2 - 8, len(_ALL_KEYS)) if not _ALL_KEYS[row][1])
        rows = self.visible(canvas, top, max(half, len(_ALL_KEYS) - half), 17, KEY_ROW)
        top = self._paint_keys(
            canvas, top, *(keys[rows.start : rows.stop] for keys in (_ALL_KEYS[:half], _ALL_KEYS[half:]))
        )
        hint = (
            "Press the new key, or Esc to keep the old one." if self.desk.awaited_key else "Click a key to change it."
        )
        return canvas.paragraph(PADDING, top + 6, self.inner, f"{hint} The wheel, Page Up and Page Down scroll.", GREY)

    def _paint_keys(self, canvas: Canvas, top: float, *columns: list[KeyLine]) -> float:
        width = self.inner / 2 - 12
        for lines in zip_longest(*columns, fillvalue=("", [])):
            for left, (label, actions) in zip((PADDING, PADDING + width + 20), lines, strict=True):
                right = left + width
                for action in reversed(actions):
                    right = self._paint_key(canvas, right, top, action)
                colour, face = (WHITE, BODY) if actions else (AMBER, STRONG)
                canvas.text(left, top + KEY_ROW / 2, label, colour, face, most=right - left)
            top += KEY_ROW
        return top

    def _paint_key(self, canvas: Canvas, right: float, top: float, action: str) -> float:
        caption, is_awaited = self.desk.bindings.caption(action), self.desk.awaited_key == action
        width = max(canvas.width_of(caption, SMALL) + 10, 20)
        is_lit = canvas.hotspot(
            right - width, top, width, KEY_ROW, partial(setattr, self.desk, "awaited_key", action), action
        )
        canvas.box(right - width, top + 2, width, KEY_ROW - 4, AMBER if is_awaited else LIT if is_lit else FAINT, 4)
        canvas.text(right - width / 2, top + KEY_ROW / 2, caption, BLACK if is_awaited else WHITE, SMALL, CENTRE)
        return right - width - 3

    def _timetable(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        if snapshot.calls:
            return self.long_table(canvas, top, HEADINGS, *timetable(self, snapshot), 21)
        return canvas.paragraph(PADDING, top, self.inner, "There are no booked stops.", GREY)

    def _work_orders(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        orders = [
            f"{'✓' if order.done else f'{number}.'} {order.task} {', '.join(order.vehicles)}"
            + f", at {order.place}" * bool(order.place)
            for number, order in enumerate(snapshot.activity.work_orders, 1)
        ]
        last = "{vehicle_labels} shows the number on each vehicle." if orders else "There are no work orders."
        return self.long_text(canvas, top, "\n\n".join([*orders, last]), 22)

    def _procedures(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        paragraphs = list(_DRIVING)
        if train := snapshot.player:
            paragraphs = [_STARTING.get(self.desk.footplate(snapshot).kind, ""), *paragraphs, train.spec.cab.procedures]
        return self.long_text(canvas, top, "\n\n".join(paragraphs).strip(), 22)

    def _evaluation(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        return paint_debrief(self, canvas, top, self.desk.debrief())

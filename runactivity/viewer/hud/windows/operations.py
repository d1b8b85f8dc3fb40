"""Train operations (F9): the vehicles, their couplers and their brake fittings."""

from functools import partial

from runactivity.simulator.activity.commands import Fitting, SetFitting, Uncouple
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.viewer.hud.canvas import CENTRE, Canvas, Point
from runactivity.viewer.hud.names import vehicle_label, vehicle_name
from runactivity.viewer.hud.style import AMBER, BLACK, BLUE, DIM, FAINT, GREY, LIT, ORANGE, PADDING, RED, SMALL, WHITE
from runactivity.viewer.hud.window import Window
from runactivity.viewer.plain_rows import plain_row

VEHICLE, COUPLER, SHOWN, ARROW = 60.0, 18.0, 9, 20.0


class Operations(Window):
    title, dock, refresh_s = "Train operations", "bottom", 0.5
    width = 2 * (PADDING + ARROW) + SHOWN * (VEHICLE + COUPLER)
    _chosen = 0

    def turn_wheel(self, clicks: int, at: Point) -> None:
        self.scroll -= clicks

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        train = snapshot.trains[0]
        count = len(train.spec.vehicles)
        self._chosen, self.scroll = min(self._chosen, count - 1), min(max(self.scroll, 0), max(count - SHOWN, 0))
        if count > SHOWN:
            for left, label, clicks in ((PADDING, "◀", SHOWN - 1), (self.width - PADDING - ARROW, "▶", 1 - SHOWN)):
                canvas.button(left, top + 2, ARROW, label, partial(self.turn_wheel, clicks, (0, 0)))
        left = (self.width - min(count, SHOWN) * (VEHICLE + COUPLER) + COUPLER * (count <= SHOWN)) / 2 + 2
        for index in range(self.scroll, min(self.scroll + SHOWN, count)):
            self._paint_vehicle(canvas, left, top, train, index)
            if index + 1 < count:
                self._paint_coupler(canvas, left + VEHICLE, top, train, index)
            left += VEHICLE + COUPLER
        return self._paint_fittings(canvas, top + 42, train)

    def _paint_vehicle(self, canvas: Canvas, left: float, top: float, train: TrainView, index: int) -> None:
        choose, label = partial(setattr, self, "_chosen", index), vehicle_label(train, index)
        is_lit, is_chosen = canvas.hotspot(left, top, VEHICLE, 34, choose, f"Vehicle {index}"), index == self._chosen
        canvas.box(left, top + 2, VEHICLE, 26, AMBER if is_chosen else LIT if is_lit else FAINT, 4)
        if train.spec.vehicles[index].type.file.engine:
            canvas.box(left + 4, top + 4, VEHICLE - 8, 3, WHITE if index == train.spec.lead else BLUE, 1.5)
        canvas.text(left + VEHICLE / 2, top + 17, label, BLACK if is_chosen else WHITE, SMALL, CENTRE, VEHICLE - 2)
        for along in (12, VEHICLE - 12):
            canvas.disc(left + along, top + 31, 3.5, ORANGE if train.state.bodies["handbrake"][index] else DIM)

    def _paint_coupler(self, canvas: Canvas, left: float, top: float, train: TrainView, index: int) -> None:
        is_lit = canvas.hotspot(left, top, COUPLER, 34, partial(self.desk.send, Uncouple(index)), f"Coupler {index}")
        canvas.box(left, top + 19, COUPLER, 2, ORANGE if train.state.bodies["hose_apart"][index] else DIM)
        canvas.disc(left + COUPLER / 2, top + 20, 6 if is_lit else 4, RED if is_lit else GREY)

    def _paint_fittings(self, canvas: Canvas, top: float, train: TrainView) -> float:
        index, units = self._chosen, self.desk.units
        body = plain_row(train.state.bodies, index)
        pipe = units.pressure(body.pipe_pa, train.spec.whole["vacuum"][0])
        facts = f"{vehicle_name(train, index)}  ·  pipe {pipe}  ·  cylinder {units.pressure(body.cylinder_pa)}"
        canvas.text(PADDING, top + 8, f"{facts}  ·  click a coupler to uncouple", GREY, SMALL, most=self.inner)
        fittings: list[tuple[Fitting, bool, str, str]] = [
            ("handbrake", body.handbrake > 0, "Handbrake on", "Handbrake off"),
            ("front_cock", not body.front_cock_shut, "Front cock open", "Front cock shut"),
            ("rear_cock", not body.rear_cock_shut, "Rear cock open", "Rear cock shut"),
            ("bleed_valve", body.bleeding, "Bleeding", "Bleed valve shut"),
        ]
        if index + 1 < len(train.spec.vehicles):
            fittings.append(("hose", not body.hose_apart, "Rear hose joined", "Rear hose apart"))
        if train.spec.vehicles[index].type.file.engine:
            fittings.append(("power", not body.cut_out, "Power on", "Power off"))
        choices = [
            (on if is_on else off, partial(self.desk.send, SetFitting(index, fitting, not is_on)))
            for fitting, is_on, on, off in fittings
        ]
        return canvas.buttons(PADDING, top + 20, self.inner, choices)

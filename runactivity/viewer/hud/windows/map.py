"""The dispatcher's map (Ctrl+9): all the track, with every train, signal and reserved route."""

import math
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.commands import HoldSignal, ThrowSwitch
from runactivity.simulator.signalling.signals import NORMAL
from runactivity.simulator.signalling.views import SignallingView
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.simulator.track.way import Way
from runactivity.viewer.hud.braking import aspect_look
from runactivity.viewer.hud.canvas import CENTRE, RIGHT, Action, Canvas, Choice, Point
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.names import full_name
from runactivity.viewer.hud.overlay import Layer
from runactivity.viewer.hud.plan import Plan, outline
from runactivity.viewer.hud.style import (
    AMBER,
    BACKING,
    BLUE,
    BUTTON,
    CORNER,
    DIM,
    GREEN,
    GREY,
    LIT,
    ORANGE,
    PADDING,
    SMALL,
    SOLID_BACKING,
    WHITE,
)
from runactivity.viewer.hud.window import TITLE_BAR, Window

SWITCHES_FROM, SIDINGS_FROM = 0.25, 0.8  # Points to a metre.
REACH = 9.0  # From the pointer to what it picks.
_INVISIBLE = (0.0, 0.0, 0.0, 0.0)
_TRAIN_COLOURS = {"player": AMBER, "ai": BLUE}


class Map(Window):
    """The track, signals and switches are painted, on a layer of their own, only when they change."""

    title, dock, backing, refresh_s, needs_player = "Dispatcher", "centre", _INVISIBLE, 0.3, False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._under, self.plan = Layer(desk.overlay.windows), Plan(desk.simulator.railway.graph, desk.places)
        self._painted: tuple[object, ...] = ()
        self._outlines: WeakKeyDictionary[Way, tuple[Floats, Floats]] = WeakKeyDictionary()
        self._train_marks: list[tuple[Point, int]] = []
        self.follows = True

    def place(self, left: float, top: float) -> None:
        super().place(left, top)
        self._under.place(left, top, self.width, self.height)

    def raise_to(self, order: int) -> None:
        super().raise_to(order)
        self._under.raise_to(order - 1)

    def hide(self) -> None:
        super().hide()
        self._under.fill(b"")
        self._painted = ()

    def turn_wheel(self, clicks: int, at: Point) -> None:
        self.plan.zoom(1.4**clicks, None if self.follows else at)

    def drag(self, start: Point, across: float, down: float) -> None:
        if start[1] < TITLE_BAR:
            super().drag(start, across, down)
        else:
            self.plan.pan(across, down)
            self.follows, self.age_s = False, math.inf

    def click(self, at: Point) -> None:
        if any(spot.holds(*at) for spot in self.hotspots):
            super().click(at)
        elif picked := self._pick(at, self.desk.snapshot):
            picked[2]()

    def other_click(self, at: Point) -> None:
        self.desk.cameras.go_to(*self.plan.to_world(at))
        self.close()

    def paint(self, canvas: Canvas, top: float, snapshot: Snapshot) -> float:
        overlay, plan = self.desk.overlay, self.plan
        self.width, height = min(overlay.width - 2 * PADDING, 1040), min(overlay.height - 2 * PADDING, 620)
        plan.size = self.width, height
        if self.follows:
            plan.keep_in_view(self._watched_point())
        self._paint_track(snapshot.signalling, overlay.scale)
        self._paint_trains(canvas, snapshot)
        canvas.box(0, 0, self.width, TITLE_BAR + 4, SOLID_BACKING, CORNER)
        canvas.box(0, height - BUTTON - 16, self.width, BUTTON + 16, SOLID_BACKING, CORNER)
        choices: list[Choice] = [("Follow", partial(setattr, self, "follows", True)), ("Whole route", self.show_all)]
        choices += [("Closer", partial(plan.zoom, 2.0, None)), ("Further", partial(plan.zoom, 0.5, None))]
        canvas.buttons(PADDING, height - BUTTON - 8, 380, choices, 0 if self.follows else -1)
        hint = "Click a signal, switch or train; right-click to go there. Drag to move; the wheel zooms."
        if canvas.pointer and (picked := self._pick(canvas.pointer, snapshot)):
            canvas.disc(*picked[0], REACH, LIT)
            hint = picked[1]
        canvas.text(406, height - 8 - BUTTON / 2, hint, GREY, most=self.width - 420)
        return height - 10

    def _watched_point(self) -> Floats:
        cameras = self.desk.cameras
        if cameras.name == "free" or cameras.train is None:
            return cameras.view.eye[::2]
        return self._stretch(cameras.train, *cameras.train.state.bodies["position_m"][[0, 0]])[0]

    def show_all(self) -> None:
        self.follows = False
        self.plan.show_all()

    def _paint_track(self, signalling: SignallingView, scale: float) -> None:
        plan, places = self.plan, self.desk.places
        if self._painted == (wanted := (signalling, plan.framing, scale)):
            return
        self._painted, canvas = wanted, Canvas(self.desk.overlay.glyphs)
        canvas.box(0, 0, *plan.size, SOLID_BACKING, CORNER)
        canvas.lines(*plan.track(), 1.5, DIM)
        numbers, points = plan.switches() if plan.scale >= SWITCHES_FROM else ([], np.zeros((0, 2)))
        colours = np.array([ORANGE if number in signalling.locked else WHITE for number in numbers]).reshape(-1, 4)
        canvas.lines(points, plan.blade_ends(numbers, signalling.switches), 2.5, colours)
        canvas.lines(points, points, 5, colours)
        signals, feet, lamps = plan.signals()
        aspects = [max(signalling.aspects[head.item] for head in signal.by_function[NORMAL]) for signal in signals]
        held, size = lamps[[signal.number in signalling.held for signal in signals]], 7 if plan.scale > 0.1 else 4
        canvas.lines(feet, lamps, 1, GREY)
        canvas.lines(held, held, size + 5, WHITE)
        canvas.lines(lamps, lamps, size, np.array([aspect_look(aspect)[1] for aspect in aspects]).reshape(-1, 4))
        for name, (x, y) in plan.names(places.sidings) if plan.scale >= SIDINGS_FROM else ():
            canvas.text(x, y - 7, name, DIM, SMALL, CENTRE)
        for name, (x, y) in plan.names(places.stations):
            canvas.text(x - 14, y + 14, name, WHITE, align=RIGHT)
        self._under.fill(canvas.quads())

    def _paint_trains(self, canvas: Canvas, snapshot: Snapshot) -> None:
        plan, labels, self._train_marks = self.plan, [], []
        for train in snapshot.trains:
            if train.reserved_m:
                canvas.lines(*plan.segments(self._stretch(train, *train.reserved_m)), 2.5, GREEN)
        for train in snapshot.trains:
            positions_m, lengths_m = train.state.bodies["position_m"], train.spec.bodies["length_m"]
            body = self._stretch(train, positions_m[-1] - lengths_m[-1] / 2, positions_m[0] + lengths_m[0] / 2)
            x, y = plan.to_window(body[-1 if train.state.whole["direction"][0] > 0 else 0]).tolist()
            if -200 < x < self.width + 200 and -200 < y < plan.size[1] + 200:
                colour, points = _TRAIN_COLOURS.get(train.kind, GREY), plan.to_window(body)
                canvas.lines(points[:-1], points[1:], 5, colour)
                self._train_marks.append(((x, y), train.id))
                if train.kind != "static" or plan.scale >= SIDINGS_FROM:
                    canvas.disc(x, y, 4.5, colour)
                    labels.append((x, y, full_name(train), colour))
        taken: list[tuple[float, float, float]] = []
        for x, y, name, colour in sorted(labels, key=lambda label: -label[1]):
            width, y = min(canvas.width_of(name, SMALL), 200) + 10, y - 16
            while any(abs(y - top) < 17 and left - width < x < right for left, right, top in taken):
                y -= 17
            taken.append((x, x + width, y))
            canvas.box(x + 4, y - 8, width, 16, BACKING, 4)
            canvas.text(x + 9, y, name, colour, SMALL, most=200)

    def _stretch(self, train: TrainView, from_m: float, to_m: float) -> Floats:
        if train.way not in self._outlines:
            self._outlines[train.way] = outline(train.way)
        along_m, points = self._outlines[train.way]
        marks_m = np.concatenate(([from_m], along_m[slice(*along_m.searchsorted((from_m, to_m)))], [to_m]))
        return np.interp(marks_m, along_m, points).view(float).reshape(-1, 2)

    def _pick(self, at: Point, snapshot: Snapshot) -> tuple[Point, str, Action] | None:
        """What is nearest to that point: where it is, what a click would do, and the doing of it."""
        plan, send, signalling = self.plan, self.desk.send, snapshot.signalling
        found: list[tuple[Point, str, Action]] = [
            (point, "Watch this train", partial(self.desk.cameras.follow, train)) for point, train in self._train_marks
        ]
        signals, _, lamps = plan.signals()
        for index in np.flatnonzero(np.hypot(*(lamps - at).T) < REACH).tolist():
            number = signals[index].number
            is_held = number in signalling.held
            words = "Release this signal" if is_held else "Hold this signal at danger"
            found.append((tuple(lamps[index]), words, partial(send, HoldSignal(number, not is_held))))
        numbers, points = plan.switches()
        for index in np.flatnonzero(np.hypot(*(points - at).T) < REACH).tolist() * (plan.scale >= SWITCHES_FROM):
            words = "This switch is locked" if numbers[index] in signalling.locked else "Throw this switch"
            found.append((tuple(points[index]), words, partial(send, ThrowSwitch(numbers[index]))))
        nearest = min(found, key=lambda thing: math.dist(thing[0], at), default=None)
        return nearest if nearest and math.dist(nearest[0], at) < REACH else None

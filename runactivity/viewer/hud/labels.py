"""Names that float over platforms and sidings (F6), and over trains or their vehicles (F7)."""

import math
from typing import NamedTuple

import numpy as np

from runactivity.jit import Floats
from runactivity.viewer.cameras import UP
from runactivity.viewer.frame import Frame
from runactivity.viewer.hud.canvas import CENTRE, Canvas
from runactivity.viewer.hud.desk import Desk
from runactivity.viewer.hud.glyphs import QUAD_BYTES, QUAD_FLOATS
from runactivity.viewer.hud.names import train_name, vehicle_label
from runactivity.viewer.hud.overlay import Layer
from runactivity.viewer.hud.style import AMBER, BACKING, BLUE, ORANGE, SMALL, Colour
from runactivity.viewer.trains.train_model import TrainModel

PLATFORM_M, SIDING_M, TRAIN_M, VEHICLE_M = 1000.0, 500.0, 1500.0, 300.0  # How far away each is still named.
MOST_LABELS = 24
CHOOSE_EVERY_S = 0.5
STEM, HEIGHT, LONGEST = 22.0, 17.0, 220.0
_PLACES = ("platforms and sidings", "platforms", "sidings")


class Label(NamedTuple):
    away_m: float
    name: str
    colour: Colour
    point: Floats
    rider: tuple[TrainModel, int] | None  # The vehicle that it moves with.


class Labels:
    """They are chosen and painted now and then, and only moved in the frames between."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._layer = desk, Layer(desk.overlay.labels)
        self._shows_places = self._shows_trains = self._names_vehicles = False
        self._which_places, self._age_s, self._scale = 0, math.inf, 0.0
        self._points, self._riders = np.zeros((0, 3)), list[tuple[int, TrainModel, int]]()
        self._quads, self._owners = np.zeros((0, QUAD_FLOATS), np.float32), np.zeros(0, int)

    def toggle_places(self) -> None:
        self._shows_places, self._age_s = not self._shows_places, math.inf

    def next_places(self) -> str:
        self._which_places = (self._which_places + self._shows_places) % len(_PLACES)
        self._shows_places, self._age_s = True, math.inf
        return f"Naming {_PLACES[self._which_places]}"

    def toggle_trains(self) -> None:
        self._shows_trains, self._age_s = not self._shows_trains, math.inf

    def toggle_vehicles(self) -> None:
        self._names_vehicles, self._shows_trains, self._age_s = not self._names_vehicles, True, math.inf

    def update(self, frame: Frame) -> None:
        self._age_s += frame.elapsed_s or math.inf
        if self._age_s > CHOOSE_EVERY_S or self._scale != self._desk.overlay.scale:
            self._age_s, self._scale = 0.0, self._desk.overlay.scale
            self._paint(frame)
        if len(self._points):
            for label, model, vehicle in self._riders:
                self._points[label] = model.frame_of(vehicle)[3]
            pixels = self._on_screen(frame, self._points)
            quads = self._quads.copy()
            quads[:, :2] += pixels.round()[self._owners]
            self._layer.fill(quads.tobytes())

    def _on_screen(self, frame: Frame, points: Floats) -> Floats:
        overlay = self._desk.overlay
        pixels, depths = frame.view.project(points + 4.5 * UP, *overlay.pixels)
        pixels[depths < 2] = -1e4
        return pixels

    def _near(self, frame: Frame) -> list[Label]:
        places, eye, found = self._desk.places, frame.view.eye, list[Label]()
        kinds = ((places.platforms, PLATFORM_M, AMBER, 2), (places.sidings, SIDING_M, ORANGE, 1))
        for (names, points), reach_m, colour, hidden_in in kinds if self._shows_places else ():
            away_m = np.linalg.norm(points - eye, axis=1)
            for index in np.flatnonzero(away_m < reach_m).tolist() * (self._which_places != hidden_in):
                found.append(Label(away_m[index], names[index], colour, points[index], None))
        for train in frame.snapshot.trains if self._shows_trains else ():
            if model := frame.models.get(train.spec):
                for vehicle in range(len(train.spec.vehicles)) if self._names_vehicles else (train.spec.lead,):
                    point = model.frame_of(vehicle)[3]
                    if (apart_m := math.dist(point, eye)) < (VEHICLE_M if self._names_vehicles else TRAIN_M):
                        name = vehicle_label(train, vehicle) if self._names_vehicles else train_name(train)
                        found.append(Label(apart_m, name, BLUE, point, (model, vehicle)))
        return sorted(found, key=lambda label: label.away_m)

    def _paint(self, frame: Frame) -> None:
        overlay, near = self._desk.overlay, self._near(frame)
        places = self._on_screen(frame, np.array([label.point for label in near]).reshape(-1, 3)) / overlay.scale
        canvas, points, owners, self._riders = Canvas(overlay.glyphs), list[Floats](), list[int](), []
        taken: list[tuple[float, float, float]] = []
        for (_, name, colour, point, rider), (x, y) in zip(near, places.tolist(), strict=True):
            if name and -300 < x < overlay.width + 300 and len(points) < MOST_LABELS:
                half, rise = min(canvas.width_of(name, SMALL), LONGEST) / 2 + 6, STEM
                for other_x, other_y, other_half in sorted(taken, key=lambda box: -box[1]):
                    if abs(other_x - x) < half + other_half and abs(other_y - y + rise) < HEIGHT + 1:
                        rise = y - other_y + HEIGHT + 2
                taken.append((x, y - rise, half))
                canvas.box(0, -rise, 1, rise, colour)
                canvas.box(-half, -rise - HEIGHT, 2 * half, HEIGHT, BACKING, 4)
                canvas.text(0, -rise - HEIGHT / 2, name, colour, SMALL, CENTRE, LONGEST)
                owners += [len(points)] * (2 + len(canvas.parts[-1]) // QUAD_BYTES)
                self._riders += [(len(points), *rider)] if rider else []
                points.append(point)
        self._points, self._owners = np.array(points).reshape(-1, 3), np.array(owners, int)
        self._quads = np.frombuffer(canvas.quads(), np.float32).reshape(-1, QUAD_FLOATS)
        self._layer.place(0, 0, overlay.width, overlay.height)
        if not points:
            self._layer.fill(b"")

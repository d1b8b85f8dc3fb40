"""Which camera is in use, and which train it follows."""

import math
from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial

import numpy as np

from runactivity.content.ground import Ground
from runactivity.formats.coordinates import world_positions
from runactivity.jit import Floats
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.snapshot import Snapshot, TrainView
from runactivity.simulator.track.graph import TrackGraph
from runactivity.viewer.cab.cabs import Cabs
from runactivity.viewer.cameras import UP, View
from runactivity.viewer.cameras.aboard import (
    SWAY_LEVELS,
    Aboard,
    BrakemanCamera,
    CabCamera,
    HeadOutCamera,
    PassengerCamera,
)
from runactivity.viewer.cameras.camera import Camera, Steering, Subject, clear_of, toward
from runactivity.viewer.cameras.outside import FreeCamera, OrbitCamera, TracksideCamera
from runactivity.viewer.trains.train_model import TrainModel

FREE_HEIGHT_M = 10.0
_ROUND = ("cab", "front", "rear", "trackside", "passenger", "brakeman")  # What one button steps through.


class Cameras:
    def __init__(
        self, ground: Ground, graph: TrackGraph, cabs: Cabs, snapshot: Snapshot, field_of_view_deg: float
    ) -> None:
        self._ground, self._cabs, self._snapshot = ground, cabs, snapshot
        self.field_of_view_deg = field_of_view_deg
        self._passenger = PassengerCamera()
        self._cameras: dict[str, Camera] = {
            "cab": CabCamera(cabs),
            "head_out": HeadOutCamera(),
            "head_out_back": HeadOutCamera(math.pi),
            "front": OrbitCamera(ground, 1),
            "rear": OrbitCamera(ground, -1),
            "trackside": TracksideCamera(ground, {}),
            "platform": TracksideCamera(ground, _platforms_and_crossings(graph)),
            "passenger": self._passenger,
            "brakeman": BrakemanCamera(),
        }
        self._free_views: deque[FreeCamera] = deque(maxlen=20)
        self._followed: int | None = None  # None for the player's train.
        self.name, self.sway = "cab" if snapshot.player else "front", 0
        self.view = self._above(self.train) if self.train else self._near(_first_platform(graph))

    @property
    def train(self) -> TrainView | None:
        """The one that is followed; failing that the player's, one that is driven, or any."""
        if self._followed is None and (player := self._snapshot.player):
            return player
        return min(self._snapshot.trains, key=self._claim, default=None)

    def actions(self) -> dict[str, Callable[[], object]]:
        steps = {"vehicle_ahead": 1, "vehicle_behind": -1, "first_vehicle": math.inf, "last_vehicle": -math.inf}
        return {
            **{f"camera_{name}": partial(self.choose, name) for name in (*self._cameras, "free")},
            **{action: partial(self._step, vehicles) for action, vehicles in steps.items()},
            "next_camera": self._next_camera,
            "next_seat": self._next_seat,
            "earlier_free_view": self._earlier_free_view,
            "own_train": partial(self.follow, None),
            "next_train": self._next_train,
            "reset_view": lambda: self._camera.reset(),
            "sway": self._next_sway,
            "move_left": partial(self._step_cab_view, -1),
            "move_right": partial(self._step_cab_view, 1),
            "hide_cab": self._cabs.toggle_shown,
            "swap_cab": self._cabs.swap_2d_3d,
            "letterbox": self._cabs.toggle_letterbox,
        }

    def choose(self, name: str) -> None:
        if name == "free":
            self._free_views.append(FreeCamera(self._ground, self.view))
        elif name == self.name:
            self._camera.chosen_again()
        if name == "cab" and self._snapshot.player:
            self._followed = None
        self.name = name

    def stand_at(self, at: tuple[float, float, float, float]) -> None:
        """The free camera, above a place in a tile, looking north."""
        eye = world_positions(np.array([*at[:3], 0.0, at[3]]))
        eye[1] = self._ground.height_at(eye[0], eye[2]) + FREE_HEIGHT_M
        self.view = View(eye, np.array([0.0, 0.0, 1.0]))
        self.choose("free")

    def go_to(self, x: float, z: float) -> None:
        self.view = self._near(np.array([x, self._ground.height_at(x, z), z]))
        self.choose("free")

    def follow(self, train: int | None) -> str | None:
        self._followed = train
        is_other = self.train is not self._snapshot.player
        self._followed = train if is_other else None
        if self.name == "free" or (self.name == "cab" and is_other):
            self.name = "front"
        return None if self.train else "There is no train to watch yet"

    def update(self, snapshot: Snapshot, models: dict[TrainSpec, TrainModel], steering: Steering) -> View:
        before, self._snapshot = self._snapshot.player, snapshot
        if snapshot.player and snapshot.player.id == self._followed and snapshot.player.id != (before and before.id):
            self.choose("cab")  # The player has taken over the train that they were watching.
        train, camera = self.train, self._camera
        if isinstance(camera, FreeCamera):
            self.view = camera.look(None, steering, self.field_of_view_deg)
        elif train:
            self._followed = train.id if train.kind == "ai" else self._followed
            if isinstance(camera, Aboard):
                camera.sway = self.sway
            if model := models.get(train.spec):
                self.view = camera.look(Subject(train, model), steering, self.field_of_view_deg)
            elif math.dist((above := self._above(train)).eye, self.view.eye) > train.spec.length_m + 700:
                self.view = above  # A train is loaded only when the eye is near it.
        return self.view

    @property
    def _camera(self) -> Camera:
        if self.name == "cab" and self.train is not self._snapshot.player:
            return self._cameras["brakeman"]  # Only the player's cab is fitted out.
        return self._free_views[-1] if self.name == "free" else self._cameras[self.name]

    def _claim(self, train: TrainView) -> tuple[bool, bool, bool]:
        return train.id != self._followed, train.kind != "player", train.kind != "ai"

    def _above(self, train: TrainView) -> View:
        (point,), (tangent,) = train.way.points_at(train.state.bodies["position_m"][:1].copy())
        eye = clear_of(self._ground, point + 40 * tangent + FREE_HEIGHT_M * UP)
        return View(eye, toward(point, eye), UP, self.field_of_view_deg)

    def _near(self, point: Floats) -> View:
        eye = clear_of(self._ground, point + np.array([15, FREE_HEIGHT_M, -35]))
        return View(eye, toward(point, eye), UP, self.field_of_view_deg)

    def _step(self, vehicles: float) -> None:
        self._camera.step(vehicles)

    def _step_cab_view(self, steps: int) -> None:
        if self.view.in_cab:
            self._cabs.step_view(steps)

    def _next_camera(self) -> None:
        self.choose(_ROUND[(_ROUND.index(self.name) + 1) % len(_ROUND) if self.name in _ROUND else 0])

    def _next_seat(self) -> None:
        self.name = "passenger"
        self._passenger.next_seat()

    def _earlier_free_view(self) -> None:
        if self._free_views:
            self._free_views.rotate(int(self.name == "free"))
            self.name = "free"

    def _next_train(self) -> str | None:
        trains = [train.id for train in self._snapshot.trains]
        return self.follow(trains[(trains.index(self.train.id) + 1) % len(trains)] if self.train else None)

    def _next_sway(self) -> str:
        self.sway = (self.sway + 1) % len(SWAY_LEVELS)
        return f"Sway: {SWAY_LEVELS[self.sway]}"


def _platforms_and_crossings(graph: TrackGraph) -> dict[int, list[float]]:
    items, spots_m = graph.database.items, defaultdict(list)
    for item in (*(end.item for end in items.platforms), *items.crossings):
        spots_m[int(items.node[item])].append(float(items.distance_m[item]))
    return spots_m


def _first_platform(graph: TrackGraph) -> Floats:
    """Or, if there is none, where the track begins."""
    items = graph.database.items
    node = items.node[items.platforms[0].item] if items.platforms else graph.sections["node"][0]
    return graph.sections["start"][graph.nodes["first_section"][node]]

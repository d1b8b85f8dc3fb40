"""The views: where each puts the eye, and how keys and the mouse move it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from runactivity.content.ground import Ground
from runactivity.jit import Floats
from runactivity.simulator.snapshot import TrainView
from runactivity.viewer.trains.train_model import TrainModel

UP = np.array([0.0, 1.0, 0.0])
FREE_HEIGHT_M = 10.0
_STEEPEST = math.radians(85)
_LEAST_CLEARANCE_M = 0.8


@dataclass(frozen=True, slots=True)
class Steering:
    """What the user asks of the camera in one frame. Keys are in seconds held, the mouse in radians."""

    right: float = 0.0
    up: float = 0.0
    ahead: float = 0.0
    turn: float = 0.0
    tilt: float = 0.0


@dataclass(frozen=True, slots=True)
class View:
    eye: Floats
    forward: Floats
    up: Floats = field(default_factory=lambda: UP)
    inside: int | None = None  # The vehicle that the eye is in.


Camera = Callable[[TrainView, TrainModel, Steering], View]


def _direction(yaw: float, pitch: float) -> Floats:
    return np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])


def _clear_of(ground: Ground, eye: Floats) -> Floats:
    return eye + UP * max(ground.height_at(eye[0], eye[2]) + _LEAST_CLEARANCE_M - eye[1], 0.0)


@dataclass
class Head:
    yaw: float = 0.0
    pitch: float = 0.0

    def turned(self, yaw: float, pitch: float) -> Floats:
        self.yaw, self.pitch = self.yaw + yaw, min(max(self.pitch + pitch, -_STEEPEST), _STEEPEST)
        return _direction(self.yaw, self.pitch)


@dataclass
class CabCamera(Head):
    def __call__(self, train: TrainView, model: TrainModel, steering: Steering) -> View:
        self.turned(steering.turn + 1.2 * steering.right, steering.tilt + 0.8 * steering.up)
        lead = train.spec.lead
        frame, cab = model.frame_of(lead), model.vehicles[lead]
        forward = _direction(self.yaw + math.pi * cab.looks_back, self.pitch - cab.look_down) @ frame[:3]
        return View(frame[3] + cab.eye_m @ frame[:3], forward, frame[1], lead)


@dataclass
class PassengerCamera(Head):
    yaw: float = 0.9

    def __call__(self, train: TrainView, model: TrainModel, steering: Steering) -> View:
        wagons = [vehicle.type.file.wagon for vehicle in train.spec.vehicles]
        seated = next((index for index, wagon in enumerate(wagons) if wagon.passenger_eye_m), len(wagons) - 1)
        frame = model.frame_of(seated)
        forward = self.turned(steering.turn + 1.2 * steering.right, steering.tilt + 0.8 * steering.up) @ frame[:3]
        return View(
            frame[3] + np.array(wagons[seated].passenger_eye_m or (0.9, 2.6, 0)) @ frame[:3], forward, frame[1], seated
        )


class OrbitCamera:
    """Circles one end of the train."""

    def __init__(self, ground: Ground, end: int) -> None:
        self._ground, self._end = ground, end
        self._head, self._distance_m = Head(end * -0.48, 0.13), 24.0

    def __call__(self, train: TrainView, model: TrainModel, steering: Steering) -> View:
        vehicle = 0 if self._end > 0 else len(model.vehicles) - 1
        frame = model.frame_of(vehicle)
        outward = frame[2] * model.facings[vehicle] * self._end
        target = frame[3] + 2.2 * UP + outward * train.spec.bodies["length_m"][vehicle] / 5
        self._distance_m = min(max(self._distance_m * math.exp(-1.2 * steering.ahead), 5.0), 600.0)
        self._head.turned(steering.turn - 1.2 * steering.right, 0.8 * steering.up - steering.tilt)
        eye = target + self._distance_m * _direction(
            math.atan2(outward[0], outward[2]) + self._head.yaw, self._head.pitch
        )
        in_tunnel = train.way.pieces["in_tunnel"][min(train.state.bodies["piece"][vehicle], len(train.way.pieces) - 1)]
        eye = target + outward * self._distance_m if in_tunnel else _clear_of(self._ground, eye)
        return View(eye, (target - eye) / np.linalg.norm(target - eye))


class TracksideCamera:
    """Stands by the line ahead, and moves on when the train has passed."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._at_m, self._reach_m, self._side, self._raised_m = math.inf, 0.0, 1, 0.0
        self._eye = np.zeros(3)

    def __call__(self, train: TrainView, model: TrainModel, steering: Steering) -> View:
        now, positions_m = train.state.whole[0], train.state.bodies["position_m"]
        if not positions_m[-1] - self._reach_m < self._at_m < positions_m[0] + self._reach_m:
            direction = math.copysign(1, now.speed_mps) if abs(now.speed_mps) > 0.1 else now.direction
            ahead_m = 35 + 5 * abs(now.speed_mps)
            at_m = positions_m[0 if direction > 0 else -1] + direction * ahead_m
            self._at_m, self._reach_m = (
                float(np.clip(at_m, train.way.bounds_m[0], train.way.bounds_m[-1])),
                ahead_m + 20,
            )
            (point,), (tangent,) = train.way.points_at(np.array([self._at_m]))
            self._side = -self._side
            self._eye = _clear_of(self._ground, point + np.cross(UP, tangent) * 7.0 * self._side + 3.5 * UP)
        self._raised_m = max(self._raised_m + 5 * steering.up, 0.0)
        eye = self._eye + self._raised_m * UP
        line = model.frame_of(train.spec.lead)[3] + 2 * UP - eye
        return View(eye, line / np.linalg.norm(line))


class FreeCamera:
    def __init__(self, ground: Ground, eye: Floats, forward: Floats) -> None:
        self._ground, self._eye = ground, eye.copy()
        self._head = Head(math.atan2(forward[0], forward[2]), math.asin(min(max(forward[1], -1), 1)))

    def __call__(self, train: TrainView, model: TrainModel, steering: Steering) -> View:
        forward = self._head.turned(steering.turn, steering.tilt)
        if steering.right or steering.up or steering.ahead:
            right = _direction(self._head.yaw + math.pi / 2, 0)
            step = 20 * (steering.right * right + steering.up * UP + 2 * steering.ahead * forward)
            self._eye = _clear_of(self._ground, self._eye + step)
        return View(self._eye, forward)


class Cameras:
    def __init__(self, ground: Ground, name: str, start: View) -> None:
        """`start` is where the free camera begins."""
        self._ground, self.view = ground, start
        self._cameras: dict[str, Camera] = {
            "cab": CabCamera(),
            "passenger": PassengerCamera(),
            "front": OrbitCamera(ground, 1),
            "rear": OrbitCamera(ground, -1),
            "trackside": TracksideCamera(ground),
        }
        self.choose(name)

    def choose(self, name: str) -> None:
        self.name = name
        if name == "free":
            self._cameras[name] = FreeCamera(self._ground, self.view.eye, self.view.forward)

    def update(self, train: TrainView, model: TrainModel, steering: Steering) -> View:
        self.view = self._cameras[self.name](train, model, steering)
        return self.view

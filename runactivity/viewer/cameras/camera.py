"""What all cameras have in common: a train to look at, and a head that the user turns."""

import math
from dataclasses import dataclass

import numpy as np

from runactivity.content.ground import Ground
from runactivity.jit import Floats
from runactivity.simulator.snapshot import TrainView
from runactivity.viewer.cameras import UP, View
from runactivity.viewer.trains.train_model import TrainModel

LEAST_CLEARANCE_M = 0.8
NARROWEST_DEG, WIDEST_DEG = 5.0, 100.0
_STEEPEST = math.radians(85)


@dataclass(frozen=True, slots=True)
class Steering:
    """What the user asks of the camera in one frame. Keys are in seconds held, the mouse in radians."""

    right: float = 0.0
    up: float = 0.0
    ahead: float = 0.0
    turn: float = 0.0
    tilt: float = 0.0
    glide: float = 0.0  # Toward the front of the train.
    zoom: float = 0.0  # Clicks of the wheel.
    elapsed_s: float = 0.0


@dataclass(frozen=True, slots=True)
class Subject:
    train: TrainView
    model: TrainModel

    @property
    def heading(self) -> int:
        """+1 if its front is vehicle 0's end."""
        train = self.train
        toward = train.spec.whole["facing"] if train.kind == "player" else train.state.whole["direction"]
        return 1 if toward[0] > 0 else -1

    @property
    def last(self) -> int:
        return len(self.train.spec.vehicles) - 1

    def vehicle(self, from_front: int) -> int:
        return from_front if self.heading > 0 else self.last - from_front

    def frame(self, vehicle: int) -> Floats:
        """Its right, up and forward axes and its position, with forward toward the front of the train."""
        frame = self.model.frame_of(vehicle)
        frame[::2] *= self.model.facings[vehicle] * self.heading
        return frame

    def in_tunnel(self, along_m: float) -> bool:
        pieces = self.train.way.pieces
        return bool(pieces["in_tunnel"][pieces["end_m"][:-1].searchsorted(along_m)])


class Camera:
    def __init__(self, yaw: float = 0.0, pitch: float = 0.0) -> None:
        self._resting = yaw, pitch
        self.reset()

    def reset(self) -> None:
        (self.yaw, self.pitch), self._zoom = self._resting, 1.0

    def look(self, subject: Subject, steering: Steering, field_of_view_deg: float) -> View:
        raise NotImplementedError

    def chosen_again(self) -> None:
        """Its key was pressed while it was in use."""

    def step(self, vehicles: float) -> None:
        """Moves that many vehicles toward the front of the train."""

    def _turn(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch = self.yaw + yaw, min(max(self.pitch + pitch, -_STEEPEST), _STEEPEST)

    def _zoomed(self, steering: Steering, field_of_view_deg: float) -> float:
        degrees = min(max(field_of_view_deg * self._zoom / 1.1**steering.zoom, NARROWEST_DEG), WIDEST_DEG)
        self._zoom = degrees / field_of_view_deg
        return degrees


def direction(yaw: float, pitch: float) -> Floats:
    return np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])


def toward(target: Floats, eye: Floats) -> Floats:
    line = target - eye
    return line / math.hypot(*line)


def clear_of(ground: Ground, eye: Floats) -> Floats:
    return eye + UP * max(ground.height_at(eye[0], eye[2]) + LEAST_CLEARANCE_M - eye[1], 0.0)

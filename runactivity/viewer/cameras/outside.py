"""The cameras that look at the train from outside."""

import math

import numpy as np

from runactivity.content.ground import Ground
from runactivity.jit import Floats
from runactivity.simulator.track.way import Way
from runactivity.viewer.cameras import UP, View
from runactivity.viewer.cameras.camera import Camera, Steering, Subject, clear_of, direction, toward

EASING_S = 0.25
GLIDE_VEHICLES_PER_S = 0.7
FURTHEST_SPOT_M = 600.0
_IN_THE_OPEN, _AT_A_SPOT, _IN_A_TUNNEL = (7.0, 3.5), (3.4, 2.9), (2.0, 2.0)  # Metres aside from the track, and up.


class OrbitCamera(Camera):
    """Circles a vehicle, which is at first the one at an end of the train."""

    def __init__(self, ground: Ground, end: int) -> None:
        self._ground, self._end = ground, end
        super().__init__(end * -0.48, 0.13)

    def reset(self) -> None:
        super().reset()
        self._distance_m = 24.0
        self._wanted = self._at = 0.0  # Vehicles from its own end.

    def step(self, vehicles: float) -> None:
        self._wanted -= vehicles * self._end

    def look(self, subject: Subject, steering: Steering, field_of_view_deg: float) -> View:
        self._wanted = min(max(self._wanted - self._end * GLIDE_VEHICLES_PER_S * steering.glide, 0), subject.last)
        self._at += (self._wanted - self._at) * -math.expm1(-steering.elapsed_s / EASING_S)
        self._distance_m = min(max(self._distance_m * math.exp(-1.2 * steering.ahead), 5.0), 600.0)
        self._turn(steering.turn - 1.2 * steering.right, 0.8 * steering.up - steering.tilt)
        from_front, share = divmod(min(max(self._at if self._end > 0 else subject.last - self._at, 0), subject.last), 1)
        vehicle = subject.vehicle(int(from_front))
        frame = subject.frame(vehicle)
        if share:
            frame += share * (subject.frame(subject.vehicle(int(from_front) + 1)) - frame)
        outward = frame[2] * self._end
        target = frame[3] + 2.2 * UP + 3.5 * outward
        if subject.in_tunnel(subject.train.state.bodies["position_m"][vehicle]):
            eye = target + outward * min(self._distance_m, 24.0)
        else:
            away = direction(math.atan2(outward[0], outward[2]) + self.yaw, self.pitch)
            eye = clear_of(self._ground, target + self._distance_m * away)
        return View(eye, toward(target, eye), UP, self._zoomed(steering, field_of_view_deg), subject.train.spec)


class TracksideCamera(Camera):
    """Stands by the line ahead, and moves on when the train has passed."""

    def __init__(self, ground: Ground, spots_m: dict[int, list[float]]) -> None:
        """It prefers `spots_m`, which are distances along nodes of the track."""
        self._ground, self._spots_m = ground, spots_m
        self._side = 1
        super().__init__()

    def reset(self) -> None:
        super().reset()
        self._eye: Floats | None = None
        self._reach_m = self._raised_m = self._from_front = 0.0

    def chosen_again(self) -> None:
        self._eye = None

    def step(self, vehicles: float) -> None:
        self._from_front -= vehicles

    def look(self, subject: Subject, steering: Steering, field_of_view_deg: float) -> View:
        ends = [subject.model.frame_of(vehicle)[3] for vehicle in (0, subject.last // 2, subject.last)]
        if self._eye is None or min(math.dist(self._eye, end) for end in ends) > self._reach_m:
            self._eye = self._move_on(subject)
        self._raised_m = max(self._raised_m + 5 * steering.up, 0.0)
        self._from_front = min(max(self._from_front, 0), subject.last)
        eye, target = self._eye + self._raised_m * UP, subject.frame(subject.vehicle(int(self._from_front)))[3]
        return View(eye, toward(target + 2 * UP, eye), UP, self._zoomed(steering, field_of_view_deg))

    def _move_on(self, subject: Subject) -> Floats:
        train, way = subject.train, subject.train.way
        speed_mps = float(train.state.whole["speed_mps"][0])
        heading = int(math.copysign(1, speed_mps)) if abs(speed_mps) > 0.1 else subject.heading
        front_m = train.state.bodies["position_m"][0 if heading > 0 else -1]
        spot_m = self._spot_ahead(way, front_m, heading)
        ahead_m = spot_m or 35 + 5 * abs(speed_mps)
        at_m = min(max(front_m + heading * ahead_m, way.bounds_m[0]), way.bounds_m[-1])
        (point,), (tangent,) = way.points_at(np.array([at_m]))
        self._side = -self._side
        in_tunnel = subject.in_tunnel(at_m)
        aside_m, up_m = _IN_A_TUNNEL if in_tunnel else _AT_A_SPOT if spot_m else _IN_THE_OPEN
        eye = point + aside_m * self._side * np.cross(UP, tangent) + up_m * UP
        eye = eye if in_tunnel else clear_of(self._ground, eye)
        self._reach_m = max(ahead_m, train.spec.length_m / 4) + math.dist(eye, point) + 20
        return eye

    def _spot_ahead(self, way: Way, front_m: float, heading: int) -> float | None:
        ahead_m = (
            (way.distance_of(index, along_m) - front_m) * heading
            for index in way.indices_between(front_m, front_m + heading * FURTHEST_SPOT_M)
            for along_m in self._spots_m.get(way.steps[index].node, ())
        )
        return min((away_m for away_m in ahead_m if 30 < away_m < FURTHEST_SPOT_M), default=None)


class FreeCamera(Camera):
    def __init__(self, ground: Ground, start: View) -> None:
        self._ground, self._start = ground, clear_of(ground, start.eye)
        x, y, z = start.forward
        super().__init__(math.atan2(x, z), math.asin(min(max(y, -1), 1)))

    def reset(self) -> None:
        super().reset()
        self._eye = self._start

    def look(self, subject: Subject | None, steering: Steering, field_of_view_deg: float) -> View:
        self._turn(steering.turn, steering.tilt)
        forward = direction(self.yaw, self.pitch)
        if steering.right or steering.up or steering.ahead:
            right = direction(self.yaw + math.pi / 2, 0)
            step = 20 * (steering.right * right + steering.up * UP + 2 * steering.ahead * forward)
            self._eye = clear_of(self._ground, self._eye + step)
        return View(self._eye, forward, UP, self._zoomed(steering, field_of_view_deg))

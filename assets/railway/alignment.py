"""The centre line of a railway: straights and curves in plan, and gradients in profile."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from runactivity.jit import Floats

EASING_M = 200  # A change of gradient is spread over this.


class Stretch(NamedTuple):
    length_m: float
    curvature: float


def straight(length_m: float) -> Stretch:
    return Stretch(length_m, 0.0)


def right(length_m: float, radius_m: float) -> Stretch:
    return Stretch(length_m, 1 / radius_m)


def left(length_m: float, radius_m: float) -> Stretch:
    return Stretch(length_m, -1 / radius_m)


@dataclass(frozen=True, slots=True)
class Pose:
    x: float = 0.0
    z: float = 0.0
    heading: float = 0.0  # A compass bearing, in radians.

    def after(self, length_m: float, curvature: float) -> "Pose":
        half_turn = length_m * curvature / 2
        chord_m = math.sin(half_turn) * 2 / curvature if curvature else length_m
        bearing = self.heading + half_turn
        return Pose(self.x + chord_m * math.sin(bearing), self.z + chord_m * math.cos(bearing), bearing + half_turn)

    def aside(self, right_m: float) -> "Pose":
        return Pose(self.x + right_m * math.cos(self.heading), self.z - right_m * math.sin(self.heading), self.heading)


class Line:
    """Places on it are given by chainage in metres, and by an offset to the right."""

    def __init__(
        self, plan: Sequence[Stretch], heights_m: Sequence[tuple[float, float]] = ((0, 0),), start: Pose | None = None
    ) -> None:
        """`heights_m` are (chainage, height), with an even gradient between each and the next."""
        self.plan = list(plan)
        self.joints_m = list(accumulate((stretch.length_m for stretch in plan), initial=0.0))
        self.length_m = self.joints_m[-1]
        self._poses = list(accumulate(plan, lambda pose, stretch: pose.after(*stretch), initial=start or Pose()))
        self._marks_m = np.arange(-EASING_M, self.length_m + EASING_M, 10.0)
        window = EASING_M // 10 + 1
        self._heights_m = np.convolve(
            np.interp(self._marks_m, [at_m for at_m, _ in heights_m], [height_m for _, height_m in heights_m]),
            np.full(window, 1 / window),
            "same",
        )

    def _index(self, at_m: float) -> int:
        return min(max(bisect_right(self.joints_m, at_m) - 1, 0), len(self.plan) - 1)

    def curvature(self, at_m: float) -> float:
        return self.plan[self._index(at_m)].curvature

    def pose(self, at_m: float, offset_m: float = 0.0) -> Pose:
        index = self._index(at_m)
        return self._poses[index].after(at_m - self.joints_m[index], self.plan[index].curvature).aside(offset_m)

    def height(self, at_m: float) -> float:
        return float(np.interp(min(max(at_m, 0.0), self.length_m), self._marks_m, self._heights_m))

    def point(self, at_m: float, offset_m: float = 0.0) -> Floats:
        pose = self.pose(at_m, offset_m)
        return np.array([pose.x, self.height(at_m), pose.z])


def bearing_and_pitch(start: Floats, end: Floats) -> tuple[float, float]:
    """As MSTS counts them: a positive pitch goes downhill."""
    east, up, north = (end - start).tolist()
    return math.atan2(east, north), -math.atan2(up, math.hypot(east, north))

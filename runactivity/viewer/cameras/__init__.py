"""The cameras, and the view that one of them gives."""

import math
from dataclasses import dataclass, field

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.physics.train_spec import TrainSpec

UP = np.array([0.0, 1.0, 0.0])


@dataclass(frozen=True, slots=True)
class View:
    eye: Floats
    forward: Floats
    up: Floats = field(default_factory=lambda: UP)
    field_of_view_deg: float = 45.0  # From top to bottom.
    train: TrainSpec | None = None  # The train that the eye is in, or rides along with.
    inside: int | None = None  # The vehicle that the eye is in.
    in_cab: bool = False

    def project(self, points: Floats, width: float, height: float) -> tuple[Floats, Floats]:
        """Where they fall on a screen of that size, from its top left, and how far before the eye they are."""
        (a, b, c), (x, y, z) = self.up.tolist(), self.forward.tolist()
        a, b, c = b * z - c * y, c * x - a * z, a * y - b * x  # To the right.
        focus = height / 2 / math.tan(math.radians(self.field_of_view_deg) / 2) / math.hypot(a, b, c)
        axes = np.array(((a, b, c), (z * b - y * c, x * c - z * a, y * a - x * b), (x, y, z)))
        seen = (points - self.eye) @ axes.T
        return seen[:, :2] * (focus / np.maximum(seen[:, 2:], 1e-6)) + (width / 2, height / 2), seen[:, 2]

"""Wires, as ribbons that wire.vert turns to the camera."""

import numpy as np

from runactivity.jit import Floats
from runactivity.viewer.surfaces import Opacity, Surface, quad_triangles, surface
from runactivity.viewer.texture_pages import NEUTRAL

SEEN_WITHIN_M = 450
SHARES = np.linspace(0, 1, 7)[:, None]  # Of a span, at which a wire bends.
SAG = (4 * SHARES * (1 - SHARES)).ravel()  # There, as a share of that in the middle.


def ribbons(*pieces: tuple[Floats, Floats, float]) -> Surface:
    """Each is the starts of some straight lengths, their ends, and their radius."""
    ends = np.concatenate([np.stack([start, end], axis=-2).reshape(-1, 2, 3) for start, end, _ in pieces])
    radii_m = np.concatenate([np.full(start.size // 3, radius_m) for start, _, radius_m in pieces])
    directions = np.diff(ends, axis=1)
    directions /= np.maximum(np.linalg.norm(directions, axis=2, keepdims=True), 1e-6)
    uvs = radii_m[:, None, None] * np.array([(-1, 0), (1, 0), (-1, 0), (1, 0)])
    points, normals = ends.repeat(2, axis=1), directions.repeat(4, axis=1)
    return surface(points, normals, uvs, quad_triangles(len(ends)), NEUTRAL, Opacity.WIRE, reach_m=(0, SEEN_WITHIN_M))

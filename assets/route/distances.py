"""How far the points of a grid are from lines on the map."""

import math

import numpy as np
from numpy.typing import NDArray

from runactivity.jit import Floats, kernel

Grid = NDArray[np.float32]


def segments_of(points: Floats) -> Floats:
    return np.stack([points[:-1], points[1:]], axis=1)


def nearest(
    segments: Floats, west_m: float, north_m: float, spacing_m: float, shape: tuple[int, int], reach_m: float
) -> tuple[Grid, Grid]:
    """The distance to the nearest segment, up to `reach_m`, and that segment's height there. Rows run south."""
    distances_m, heights_m = np.full(shape, reach_m, np.float32), np.zeros(shape, np.float32)
    _measure(
        np.ascontiguousarray(segments),
        float(west_m),
        float(north_m),
        float(spacing_m),
        float(reach_m),
        distances_m,
        heights_m,
    )
    return distances_m, heights_m


@kernel
def _measure(
    segments: Floats, west_m: float, north_m: float, spacing_m: float, reach_m: float, distances: Grid, heights: Grid
) -> None:
    for at in range(len(segments)):
        x, y, z = segments[at, 0, 0] - west_m, segments[at, 0, 1], north_m - segments[at, 0, 2]
        dx, dy, dz = segments[at, 1, 0] - west_m - x, segments[at, 1, 1] - y, north_m - segments[at, 1, 2] - z
        margin, inverse = reach_m + abs(dx) + abs(dz), 1.0 / max(dx * dx + dz * dz, 1e-9)
        for row in range(
            max(int((z - margin) / spacing_m), 0), min(int((z + margin) / spacing_m) + 1, distances.shape[0])
        ):
            for column in range(
                max(int((x - margin) / spacing_m), 0), min(int((x + margin) / spacing_m) + 1, distances.shape[1])
            ):
                east, south = column * spacing_m - x, row * spacing_m - z
                share = min(max((east * dx + south * dz) * inverse, 0.0), 1.0)
                distance = math.sqrt((east - share * dx) ** 2 + (south - share * dz) ** 2)
                if distance < distances[row, column]:
                    distances[row, column], heights[row, column] = distance, y + share * dy


def ease(value: Grid | Floats, low: float, high: float) -> Grid:
    """0 at `low` and 1 at `high`, with no kink at either."""
    share = (value - low) * (1 / (high - low))
    share.clip(0, 1, out=share)
    return share * share * (3 - 2 * share)

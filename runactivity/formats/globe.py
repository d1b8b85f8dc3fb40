"""Where a place on MSTS's grid lies on the globe."""

import math
from bisect import bisect_left

from runactivity.formats.coordinates import EARTH_RADIUS_M, SINUSOIDAL_TO, TILE_M, latitude

# By hemisphere, south first: where the projection's lobes end, and each one's central meridian, in degrees.
_LOBES = (((-100, -20, 80), (-160, -60, 20, 140)), ((-40,), (-100, 30)))


def on_the_globe(x: float, z: float) -> tuple[float, float] | None:
    """Latitude and longitude in degrees. None beyond the poles."""
    if (north := latitude(z)) is None:
        return None
    easting = math.degrees((x + 16384 * TILE_M - 20_015_000 + TILE_M / 2) / EARTH_RADIUS_M)
    ends, meridians = _LOBES[north >= 0]
    meridian, width = meridians[bisect_left(ends, easting)], math.cos(north)
    if abs(north) >= SINUSOIDAL_TO:
        angle = north
        for _ in range(8):  # Newton's method, for Mollweide's auxiliary angle.
            angle -= (2 * angle + math.sin(2 * angle) - math.pi * math.sin(north)) / (4 * math.cos(angle) ** 2)
        width = 0.900316316158 * math.cos(angle)
    return math.degrees(north), meridian + (easting - meridian) / width

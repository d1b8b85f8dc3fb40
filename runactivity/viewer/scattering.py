"""The colour of a clear sky: sunlight scattered by air and dust, on its way through a round atmosphere."""

from functools import lru_cache

import numpy as np

from runactivity.jit import Floats

HEIGHTS = (np.arange(8) / 7) ** 2  # The sines of the elevations that are worked out, as in sky.vert.
_EARTH_M = 6_360_000.0
_AIR_M, _DUST_M = 8000.0, 1200.0  # Each thins by a factor of e in this height.
# Per metre at sea level, for red, green and blue. Ozone only absorbs, and keeps the twilight blue.
_AIR, _DUST, _OZONE = np.array([5.8e-6, 13.5e-6, 33.1e-6]), 4e-6, np.array([4.2e-6, 5.0e-6, 0.2e-6])
_STEPS_M = 450_000 * np.linspace(0, 1, 25) ** 3
_RESCATTERED = 0.4  # Light that has been scattered before, as a share of that which has not.


def _thickness_m(height_m: Floats, sine: Floats, scale_m: float) -> Floats:
    """Of sea-level gas that equals all on the way from that height to a sun at that elevation."""
    radius = (_EARTH_M + height_m) / scale_m
    level = np.sqrt(np.pi / 2 * radius)
    upward = level / ((level - 1) * np.abs(sine) + 1) * np.exp(-height_m / scale_m)
    lowest = np.minimum(_EARTH_M / scale_m - radius * np.sqrt(1 - sine**2), 30)
    return scale_m * np.where(sine >= 0, upward, 2 * level * np.exp(lowest) - upward)


@lru_cache(4)
def radiance(sun_sine: float) -> Floats:
    """In linear light and no particular unit, by side (away from the sun, toward it), HEIGHTS and colour."""
    up = np.maximum(HEIGHTS, 0.02)[None, :, None]
    sunward = np.array([-0.6, 0.85])[:, None, None] * np.sqrt(1 - up**2)
    along_m, step_m = (_STEPS_M[1:] + _STEPS_M[:-1]) / 2, np.diff(_STEPS_M)
    radius_m = np.sqrt(_EARTH_M**2 + 2 * _EARTH_M * along_m * up + along_m**2)
    cosine = sunward * np.sqrt(1 - sun_sine**2) + up * sun_sine
    sine_there = ((_EARTH_M * sun_sine + along_m * cosine) / radius_m).clip(-1, 1)
    height_m = radius_m - _EARTH_M

    air_m, dust_m = ((np.exp(-height_m / scale_m) * step_m)[..., None] for scale_m in (_AIR_M, _DUST_M))
    lost = air_m * (_AIR + _OZONE) + dust_m * _DUST
    reaches_eye = np.exp(lost / 2 - lost.cumsum(axis=2))
    sunlight = np.exp(
        -_thickness_m(height_m, sine_there, _AIR_M)[..., None] * (_AIR + _OZONE)
        - _thickness_m(height_m, sine_there, _DUST_M)[..., None] * _DUST
    )
    cosine = cosine[..., None]
    turned = air_m * _AIR * 0.75 * (1 + cosine**2) + dust_m * _DUST * 0.75 / (1.25 - cosine) ** 1.5
    once = (sunlight * turned * reaches_eye).sum(axis=2)
    glow = once[:, -2].mean(axis=0)
    return once + _RESCATTERED * 8 * glow * ((air_m * _AIR + dust_m * _DUST) * reaches_eye).sum(axis=2)

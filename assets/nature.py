"""Textures of ground, water and sky."""

import numpy as np

from assets.painting import Pixels, noise, rgb, texture_of
from runactivity.formats.texture import Texture

GRASS, MICROTEXTURE, CLOUDS = "highball_grass.ace", "highball_microtex.ace", "highball_clouds.ace"


def rough(side: int, largest_px: float, seed: int, falloff: float = 0.6) -> Pixels:
    """Noise with features of every size up to the largest."""
    octaves = [
        falloff**octave * noise(side, largest_px / 2**octave, seed + octave)
        for octave in range(int(np.log2(largest_px)))
    ]
    total = np.sum(octaves, axis=0)
    return total / total.std()


def mottled(first: int, second: int, side: int, largest_px: float, seed: int) -> Pixels:
    share = (0.5 + 0.25 * rough(side, largest_px, seed, 0.8)).clip(0, 1)[..., None]
    return rgb(first) * (1 - share) + rgb(second) * share


def grass_texture() -> Texture:
    return texture_of(mottled(0x4F6E2E, 0x788A40, 256, 40, 20))


def snow_texture() -> Texture:
    return texture_of(mottled(0xCDD4DE, 0xE6EAF0, 256, 40, 30))


def microtexture() -> Texture:
    """Mid grey on average, since it multiplies the ground's colour by twice itself."""
    blades = 0.075 * noise(256, 2, 40) + 0.045 * noise(256, 6, 41) + 0.02 * noise(256, 24, 42)
    return texture_of(127.5 * (1 + blades[..., None] * np.array([1.1, 1.0, 0.9], np.float32)))


def cloud_texture() -> Texture:
    return texture_of(np.dstack([127 + 36 * rough(512, 90, 50, 0.56)] * 3))

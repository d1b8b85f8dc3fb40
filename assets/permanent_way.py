"""Textures for track and roads, laid out as MSTS's own are, for routes that bring none."""

from collections.abc import Iterator

import numpy as np

from assets.painting import noise, rgb, texture_of
from runactivity.formats.texture import Texture

BALLAST, RAIL, ROAD = "acleantrack1.ace", "acleantrack2.ace", "highball_road.ace"
_SIDE = 512
_TRACK_MIDDLE_U, _WIDTH_M, _REPEAT_M, _SLEEPERS = 0.36, 5.0, 4.8, 8


def track_textures() -> Iterator[tuple[str, Texture]]:
    yield BALLAST, _ballast(snow=False)
    yield f"Snow/{BALLAST}", _ballast(snow=True)
    yield RAIL, _rail()


def _ballast(snow: bool) -> Texture:
    across_m = np.abs(((np.arange(_SIDE) + 0.5) / _SIDE - _TRACK_MIDDLE_U + 0.5) % 1 - 0.5) * _WIDTH_M
    pitch_m = _REPEAT_M / _SLEEPERS
    along_m = ((np.arange(_SIDE)[:, None] + 0.5) / _SIDE * _REPEAT_M) % pitch_m - pitch_m / 2
    stones = noise(_SIDE, 4, 1)
    relief = 1 + 0.13 * stones + 0.3 * (np.roll(stones, 1, axis=0) - stones) + 0.04 * noise(_SIDE, 50, 2)
    rust = (0.6 * np.exp(-(((across_m - 0.76) / 0.45) ** 2)))[:, None]
    colours = (rgb(0x857F76) * (1 - rust) + rgb(0x634A38) * rust) * relief[..., None]
    sleeper = (np.abs(along_m) < 0.125) & (across_m < 1.28)
    shadow = (np.abs(along_m) < 0.155) & (across_m < 1.31) & ~sleeper
    concrete = (rgb(0xA39D92) * (1 - 0.7 * rust) + rgb(0x6F5846) * 0.7 * rust) * (1 + 0.04 * stones[..., None])
    colours = np.where(sleeper[..., None], concrete, colours * np.where(shadow, 0.6, 1.0)[..., None])
    colours[(np.abs(along_m) < 0.06) & (np.abs(across_m - 0.755) < 0.15)] = rgb(0x33261E)
    if snow:
        cover = (0.8 + 0.2 * noise(_SIDE, 9, 3) - 0.35 * sleeper - 0.6 * rust[:, 0]).clip(0, 1)[..., None]
        colours += (rgb(0xE8ECF2) - colours) * cover
    return texture_of(colours, ((2.46 - across_m) / 0.18 + 0.3 * stones).clip(0, 1) * (across_m < 2.48))


def _rail() -> Texture:
    side = 128
    v = (np.arange(side)[:, None, None] + 0.5) / side
    grain = 1 + 0.04 * noise(side, 2, 4, stretch=0.1)[..., None]
    flank = rgb(0x5A4030) * np.where((v > 0.035) & (v < 0.08), 0.6, 1.0)
    return texture_of(np.where((v > 0.12) & (v < 0.26), rgb(0xB4B4B8), flank) * grain)


def road_texture() -> Texture:
    """One lane, with u across it."""
    side = 256
    u = (np.arange(side) + 0.5) / side
    worn = 1 + 0.06 * np.cos(u * 4 * np.pi + np.pi)
    grain = worn + 0.05 * noise(side, 1.5, 7) + 0.03 * noise(side, 30, 8, stretch=4)
    return texture_of(rgb(0x5C5D60) * grain[..., None])

"""Textures for buildings and the lineside: walls that light up at night, and roofs that take snow."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from assets.mesh import Paint
from assets.nature import mottled
from assets.painting import Canvas, Panel, Pixels, noise, rgb, shade, texture_of
from runactivity.formats.texture import Texture

BAY_M, STOREY_M = 3.0, 3.0
_BAYS = 4
# Each kind of wall: its colour, the height of its courses, and its windows' width and height.
_WALLS = {
    "red_brick": (0x96503C, 0.15, 1.2, 1.5),
    "yellow_brick": (0xBCA478, 0.15, 1.1, 1.6),
    "white_render": (0xE2DCCC, 0.0, 1.3, 1.3),
    "rose_render": (0xD4A890, 0.0, 1.1, 1.5),
    "stone": (0x96907F, 0.3, 1.0, 1.3),
    "concrete": (0xB4B2AA, 3.0, 2.3, 1.4),
    "glass": (0x4C5C68, 3.0, 2.75, 2.2),
}
_MASONRY = {"ashlar": (0xA39880, 0.5), "brickwork": (0x8A4C3A, 0.15), "soot": (0x4A423C, 0.3)}
_ROOFS = {"tiles": 0x94503A, "slates": 0x545A64, "sheeting": 0x7C8484}

FACADES = {name: Paint(f"{name}.ace", repeat_m=(_BAYS * BAY_M, _BAYS * STOREY_M)) for name in _WALLS}
ASHLAR, BRICKWORK, SOOT = (Paint(f"{name}.ace", repeat_m=(6.0, 6.0)) for name in _MASONRY)
TILES, SLATES, SHEETING = (Paint(f"{name}.ace", repeat_m=(4.0, 4.0)) for name in _ROOFS)
PAVING, TURF = Paint("paving.ace"), Paint("turf.ace", repeat_m=(20.0, 20.0))
FENCE = Paint("fence.ace", repeat_m=(2.5, 1.31), cut_out=True)
RAILINGS = Paint("railings.ace", repeat_m=(2.5, 1.31), cut_out=True)


@cache
def _grit(side: int) -> Pixels:
    return (1 + 0.03 * noise(side, 1.5, 70) + 0.025 * noise(side, side / 10, 71, stretch=3))[..., None]


def _coursed(colour: int, side: int, side_m: float, course_m: float, aspect: float = 2.0) -> Pixels:
    """Blocks in staggered courses, each a slightly different shade."""
    if not course_m:
        return rgb(colour) * _grit(side)
    marks = (np.arange(side) + 0.5) / side
    rows = marks[:, None] * round(side_m / course_m)
    columns = marks * round(side_m / course_m / aspect) + np.floor(rows) / 2 * (aspect > 1)
    shades = np.random.default_rng(colour).uniform(0.88, 1.1, (97, 97))[
        rows.astype(int) % 97, columns.astype(int) % round(side_m / course_m / aspect)
    ]
    joint = min(1.2 * side_m / course_m / side, 0.3)
    joints = (rows % 1 > 1 - joint) | (columns % 1 < joint / aspect)
    return (rgb(colour) * (shades * np.where(joints, 0.76, 1.0))[..., None] * _grit(side)).astype(np.float32)


def _facade(name: str) -> tuple[Texture, Texture]:
    """By day and by night."""
    colour, course_m, width_m, height_m = _WALLS[name]
    wall, side_m = _coursed(colour, 512, _BAYS * BAY_M, course_m, 1.0 if course_m > 1 else 2.0), _BAYS * BAY_M
    canvas, lit = Canvas(512, None), np.random.default_rng(colour).random((_BAYS, _BAYS)) < 0.45
    with Panel(canvas, (0, 0, 1, 1), 0, side_m, 0, side_m) as panel:
        for storey, bay in np.ndindex(_BAYS, _BAYS):
            x, y = (bay + 0.5) * BAY_M, storey * STOREY_M + 2.55 - height_m
            frame = 0xE8E6DE if course_m < 1 else shade(colour, 0.6)
            panel.rectangle(x - width_m / 2 - 0.12, y - 0.14, x + width_m / 2 + 0.12, y, shade(colour, 1.25))
            panel.window(x - width_m / 2, y, x + width_m / 2, y + height_m, frame, radius=0)
            panel.rectangle(x - 0.03, y, x + 0.03, y + height_m, frame)
            panel.rectangle(x - width_m / 2, y + 0.62 * height_m, x + width_m / 2, y + 0.62 * height_m + 0.05, frame)
    windows = canvas.pixels()
    cover = windows[..., 3:] / 255
    day = wall + (windows[..., :3] - wall) * cover
    glowing = np.kron(lit, np.ones((512 // _BAYS,) * 2))[..., None] * cover * (windows[..., 2:3] > windows[..., :1] + 4)
    return texture_of(day), texture_of(day * np.array([0.19, 0.215, 0.3]) * (1 - glowing) + rgb(0xF2CE84) * glowing)


def _snowed_on(pixels: Pixels) -> Texture:
    return texture_of(0.12 * pixels + 0.88 * rgb(0xE6EAF0) * _grit(len(pixels)))


def _barrier(colour: int, uprights: int, upright_m: float, rails_m: tuple[float, ...], rail_m: float) -> Texture:
    canvas = Canvas(256, None)
    with Panel(canvas, (0, 0, 1, 1), 0, 2.5, 0, 1.31) as panel:
        for y in rails_m:
            panel.band(y, y + rail_m, colour)
        for x in (np.arange(uprights) + 0.5) * 2.5 / uprights:
            panel.rectangle(x - upright_m / 2, 0, x + upright_m / 2, 1.24, shade(colour, 0.9))
    pixels = canvas.pixels()
    return texture_of(pixels[..., :3] * _grit(256), pixels[..., 3] / 255, alpha_bits=1)


def facade_textures(name: str) -> Iterator[tuple[str, Texture]]:
    day, night = _facade(name)
    yield from ((f"{name}.ace", day), (f"Night/{name}.ace", night))


def surface_textures() -> Iterator[tuple[str, Texture]]:
    for name, (colour, course_m) in _MASONRY.items():
        yield f"{name}.ace", texture_of(_coursed(colour, 256, 6.0, course_m))
    paving = _coursed(0x96948E, 256, 4.0, 0.5, 1.0)
    paving[:, :22], paving[:, 40:47] = rgb(0xCECCC4) * _grit(256)[:, :22], rgb(0xDCB830)
    tops = {name: _coursed(colour, 256, 4.0, 0.25, 1.4) for name, colour in _ROOFS.items() if name != "sheeting"}
    tops["sheeting"] = rgb(_ROOFS["sheeting"]) * _grit(256) * (1 + 0.1 * np.sin(np.arange(256) * np.pi / 8))[:, None]
    for name, pixels in (tops | {"paving": paving, "turf": mottled(0x56723A, 0x6E8842, 256, 30, 80)}).items():
        yield from ((f"{name}.ace", texture_of(pixels)), (f"Snow/{name}.ace", _snowed_on(pixels)))
    yield "fence.ace", _barrier(0x86765E, 1, 0.13, (0.35, 0.7, 1.05), 0.08)
    yield "railings.ace", _barrier(0xE4E2D8, 14, 0.085, (0.25, 0.95), 0.07)


def road_texture() -> Texture:
    """Two lanes, with u across them and 8 m along v."""
    pixels = rgb(0x5A5B5E) * _grit(256)
    pixels[:96, 125:131] = pixels[:, 6:10] = pixels[:, -10:-6] = rgb(0xC8C8C0)
    return texture_of(pixels)


def water_textures() -> Iterator[tuple[str, Texture]]:
    yield "waterbed.ace", texture_of(mottled(0x1E3A48, 0x244452, 256, 40, 90))
    ripples = noise(256, 3, 95, stretch=0.3) + 0.6 * noise(256, 12, 96, stretch=0.4)
    yield (
        "ripples.ace",
        texture_of(rgb(0x3E6A82) * (1 + 0.13 * ripples[..., None]), np.full((256, 256), 0.55, np.float32)),
    )

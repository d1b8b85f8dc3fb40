"""Trees: a picture of each kind for each season, and a shape that shows it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from assets.mesh import FOLIAGE, Mesh, Paint
from assets.painting import Canvas, Panel, Pixels, rgb, shade, texture_of
from runactivity.formats.texture import Texture

_SIDE = 256
_BARK, _WOOD = 0x463A2E, 0xFF0000


@dataclass(frozen=True)
class Species:
    size_m: tuple[float, float]
    leaves: int
    autumn: int | None  # None for an evergreen.
    crown_from: float  # The share of its height that is bare trunk.


SPECIES = {
    "oak": Species((15.0, 16.0), 0x4A6E2C, 0xA2702A, 0.17),
    "birch": Species((8.5, 15.0), 0x62803A, 0xC8A436, 0.2),
    "spruce": Species((9.0, 20.0), 0x2C4E30, None, 0.08),
    "bush": Species((5.0, 3.6), 0x527432, 0x8A6A2C, 0.0),
}


def _draw(species: Species, in_leaf: bool, seed: int) -> Pixels:
    """Leaves are drawn in green alone and wood in red alone, so that each season can tint them."""
    random, canvas = np.random.default_rng(seed), Canvas(_SIDE, None)
    with Panel(canvas, (0, 0, 1, 1), -0.5, 0.5, 0, 1) as panel:
        panel.polygon([(-0.028, 0), (0.028, 0), (0.004, 0.8), (-0.004, 0.8)], _WOOD)
        if species.autumn is None:
            _draw_needles(panel, species.crown_from, random)
        else:
            _draw_boughs(panel, species.crown_from, in_leaf, random)
    return canvas.pixels()


def _leaf(tone: float) -> int:
    return int(min(max(tone, 40), 255)) << 8


def _draw_needles(panel: Panel, crown_from: float, random: np.random.Generator) -> None:
    for height in np.sort(random.uniform(crown_from, 0.97, 900)).tolist():
        reach = random.uniform(-1, 1) * 0.47 * (1 - height) * (0.8 + 0.2 * np.sin(height * 70))
        tone = 95 + 60 * height + 90 * abs(reach) / (1.01 - height) + random.normal(0, 18)
        panel.line([(reach * 0.3, height + 0.012), (reach, height - 0.03)], 0.016, _leaf(tone))


def _draw_boughs(panel: Panel, crown_from: float, in_leaf: bool, random: np.random.Generator) -> None:
    middle, half = (1 + crown_from) / 2 - 0.02, (1 - crown_from) / 2 - 0.07
    turns, reaches = random.uniform(0, 2 * np.pi, 56), np.sqrt(random.uniform(0.02, 1, 56))
    boughs = sorted(zip(middle + half * reaches * np.sin(turns), 0.37 * reaches * np.cos(turns), strict=True))[::-1]
    for y, x in boughs:
        panel.line([(0, max(y - 0.3, crown_from * 0.8)), (x * 0.6, y - 0.08), (x, y)], 0.008, _WOOD)
    for y, x in boughs:
        for dx, dy, speckle in random.normal(0, 0.036, (60 if in_leaf else 9, 3)).clip(-0.085, 0.075).tolist():
            if in_leaf:
                panel.disc(x + dx, y + dy, 0.012, _leaf(105 + 75 * y + 800 * dy + 200 * dx + 400 * speckle))
            else:
                panel.line([(x * 0.85, y - 0.04), (x + dx * 1.2, y + dy + 0.02)], 0.003, _WOOD)


def _tinted(drawing: Pixels, leaves: int, snow: float = 0.0) -> Texture:
    wood, light = drawing[..., :1] / 255, drawing[..., 1:2] / 205
    colours = wood * rgb(_BARK) + light * rgb(leaves)
    open_above = 1 - np.roll(drawing[..., 3:], 2, axis=0) / 255
    settled = (2 * (light - 0.62) + 0.7 * wood * open_above).clip(0, 1) * snow
    return texture_of(colours + (rgb(0xDCE2EA) - colours) * settled, drawing[..., 3] / 255, alpha_bits=1)


def tree_textures(name: str) -> Iterator[tuple[str, Texture]]:
    species = SPECIES[name]
    leafy = _draw(species, True, len(name))
    wintry = leafy if species.autumn is None else _draw(species, False, len(name))
    snowy = _tinted(wintry, species.leaves, 0.8)
    yield f"{name}.ace", _tinted(leafy, species.leaves)
    yield f"Spring/{name}.ace", _tinted(leafy, shade(species.leaves, 1.15))
    yield f"Autumn/{name}.ace", _tinted(leafy, species.autumn or species.leaves)
    yield from ((f"{season}/{name}.ace", snowy) for season in ("Winter", "WinterSnow", "SpringSnow", "AutumnSnow"))


def tree(name: str, scale: float) -> Mesh:
    mesh, paint = Mesh(), Paint(f"{name}.ace", (0.01, 0.01, 0.99, 0.99), lighting=FOLIAGE, cut_out=True)
    width_m, height_m = (scale * size for size in SPECIES[name].size_m)
    for x, z in ((width_m / 2, 0), (0, width_m / 2)):
        mesh.face([(-x, -0.3, -z), (x, -0.3, z), (x, height_m, z), (-x, height_m, -z)], paint, both_sides=True)
    return mesh

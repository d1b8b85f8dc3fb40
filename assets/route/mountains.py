"""Writes the distant mountains: the same map as the near land, with high fells added far from the line."""

from pathlib import Path

import numpy as np

from assets.nature import rough
from assets.painting import rgb, texture_of
from assets.route.distances import ease
from assets.route.geography import WATER_M
from assets.route.landscape import Landscape
from assets.route.terrain_tiles import mapped_patches
from runactivity.formats.coordinates import TILE_M, Tile, terrain_name
from runactivity.formats.terrain import TerrainFile, TerrainShader, write_terrain
from runactivity.formats.texture import write_ace
from runactivity.jit import Floats

SPAN, CELLS, PATCHES = 8, 128, 8
_BEYOND_THE_LINE_M = 16_000.0
_FELLS_M = 1150.0
_SUNK_M = 20.0  # So that its coarse hills stay hidden behind the true ones.


def write_mountains(folder: Path, landscape: Landscape, origin: Tile) -> None:
    tiles = np.array(landscape.tiles_within(2000.0)) + origin
    first, last = (tiles.min(axis=0) - SPAN) // SPAN, (tiles.max(axis=0) + SPAN) // SPAN
    step_m = SPAN * TILE_M / CELLS
    columns, rows = (last - first + 1) * CELLS
    west_m, north_m = (np.array([first[0], last[1] + 1]) * SPAN - origin - 0.5) * TILE_M
    x, z = np.meshgrid(west_m + step_m * np.arange(columns), north_m - step_m * np.arange(rows))
    heights_m, woods = _relief(landscape, np.stack([x, 0 * x, z], axis=-1))
    summer, winter = _colours(heights_m, woods, step_m)
    for row, column in np.ndindex(rows // CELLS, columns // CELLS):
        part = np.s_[row * CELLS : (row + 1) * CELLS, column * CELLS : (column + 1) * CELLS]
        name = terrain_name((int(first[0] + column) * SPAN, int(last[1] - row) * SPAN), SPAN)
        for place, colours in (("", summer), ("Snow", winter)):
            write_ace(folder / "TERRTEX" / place / f"far{name}.ace", texture_of(colours[part]))
        write_terrain(folder / "LO_TILES" / f"{name}.t", _tile(heights_m[part], step_m, f"far{name}.ace"))


def _relief(landscape: Landscape, points: Floats) -> tuple[Floats, Floats]:
    shape = points.shape[:2]
    heights_m, woods, away_m = (grid.reshape(shape) for grid in landscape.broad_view(points.reshape(-1, 3)))
    crags = 1 - np.abs(rough(max(shape), 60, 71, 0.5)[: shape[0], : shape[1]]) / 2.2
    inland = ease(points[..., 2], 1500, 14_000) * ease(away_m, 6500, _BEYOND_THE_LINE_M)
    return np.maximum(heights_m - _SUNK_M + _FELLS_M * inland * crags.clip(0.1) ** 2, WATER_M - _SUNK_M), woods


def _colours(heights_m: Floats, woods: Floats, step_m: float) -> tuple[Floats, Floats]:
    rock = ease(np.hypot(*np.gradient(heights_m, step_m)) + heights_m / 2500, 0.5, 0.8)[..., None]
    colours = np.tile(rgb(0x66803C), (*heights_m.shape, 1))
    for paint, share in (
        (0x2C4422, ease(woods, -0.05, 0.1)[..., None]),
        (0x7A7850, ease(heights_m, 200, 380)[..., None]),
        (0x77746E, rock),
        (0x3E6078, 1 - ease(heights_m + _SUNK_M, WATER_M, WATER_M + 1.5)[..., None]),
    ):
        colours += (rgb(paint) - colours) * share
    is_dry = (heights_m + _SUNK_M > WATER_M + 0.5)[..., None]
    return colours, colours + (rgb(0xDCE2EA) - colours) * (0.9 - 0.4 * rock) * is_dry


def _tile(heights_m: Floats, step_m: float, texture: str) -> TerrainFile:
    patches = mapped_patches(PATCHES, CELLS, CELLS)
    return TerrainFile(heights_m.astype(np.float32), None, step_m, patches, [TerrainShader(texture)], None)

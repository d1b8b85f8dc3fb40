"""Writes each tile's terrain, with a map of its fields, woods and shores as its texture."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from assets.mesh import stacked
from assets.nature import MICROTEXTURE, rough
from assets.painting import Pixels, rgb, texture_of, wash
from assets.route.distances import Grid, ease
from assets.route.geography import WATER_M
from assets.route.landscape import CELL_M, CELLS, Land
from runactivity.formats.coordinates import TILE_M, Tile, terrain_name
from runactivity.formats.terrain import PATCH, WATER, TerrainFile, TerrainShader, write_terrain
from runactivity.formats.texture import Texture, write_ace
from runactivity.jit import Floats, Records

PATCHES = 16
MOOR_FROM_M = 190.0
_PASTURES = 0x5E8034, 0x6C8C3A, 0x557632, 0x7A9444, 0x648438
_CROPS = np.array([rgb(crop) for crop in (*_PASTURES, 0xB5A056, 0x7C6648, 0x98A048, 0x4E7030, 0xC2B068, 0x6A8A40)])
_FIELD_M = 210.0, 150.0


def field_at(x: Floats | Grid, z: Floats | Grid) -> tuple[Floats, Floats]:
    """Which field a place is in, and how far it is from that field's hedge."""
    across = (0.92 * x + 0.39 * z + 55 * np.sin(z / 410) + 30 * np.sin(x / 260)) / _FIELD_M[0]
    strip = np.floor(across)
    down = (0.92 * z - 0.39 * x + 45 * np.sin(x / 370)) / _FIELD_M[1] * (1 + 0.25 * np.sin(strip * 5)) + strip * 0.37
    plot = np.floor(down)
    hedge_m = np.minimum(
        (0.5 - np.abs(across - strip - 0.5)) * _FIELD_M[0], (0.5 - np.abs(down - plot - 0.5)) * _FIELD_M[1]
    )
    return np.abs(strip * 37 + plot * 17 + strip * plot * 3), hedge_m


@cache
def _grain(side: int) -> Pixels:
    return rough(side, side / 16, 60, 0.85)


@cache
def _speckle(side: int) -> Pixels:
    return np.dstack([1 + 0.035 * _grain(side)] * 3)


def _textures(land: Land, tile: Tile, side: int) -> tuple[Texture, Texture]:
    """In summer, and under snow."""

    def fitted(grid: Grid) -> Grid:
        box = 0.5, 0.5, CELLS + 0.5, CELLS + 0.5
        return np.asarray(Image.fromarray(grid).resize((side, side), Image.Resampling.BILINEAR, box))

    marks_m = ((np.arange(side, dtype=np.float32) + 0.5) / side - 0.5) * np.float32(TILE_M)
    field, hedge_m = field_at(marks_m + np.float32(tile[0] * TILE_M), np.float32(tile[1] * TILE_M) - marks_m[:, None])
    down, across = np.gradient(land.heights_m, CELL_M)
    height_m, slope, grain = fitted(land.heights_m), fitted(np.sqrt(down**2 + across**2)), _grain(side)
    wild = np.maximum(1 - ease(fitted(np.minimum(land.track_m - 10, land.road_m)), 8, 18), ease(slope, 0.22, 0.34))
    woods = ease(fitted(land.woods) + 0.05 * grain, -0.05, 0.1) * ease(fitted(land.track_m), 15, 60)
    rock = ease(slope + 0.05 * grain, 0.68, 0.85)
    summer = Image.fromarray(_CROPS.astype(np.uint8).take(field.astype(np.int32) % len(_CROPS), axis=0))
    wash(summer, 0x36502A, 0.8 * (1 - ease(hedge_m, 1.5, TILE_M / side + 1.5)))
    wash(summer, 0x66803C, np.maximum(wild, 1 - ease(height_m, WATER_M + 1.5, WATER_M + 2.4)))
    wash(summer, 0x84804E, 0.9 * ease(height_m + 9 * grain, MOOR_FROM_M - 30, MOOR_FROM_M + 50))
    if land.town.any() or land.paved.any():
        wash(summer, 0x5F7444, fitted(land.town))
        wash(summer, 0x827E76, ease(fitted(land.paved) + 0.06 * grain, 0.3, 0.7))
    wash(summer, 0x2C4422, woods)
    wash(summer, 0x88847A, rock)
    wash(summer, 0xA89C7C, 1 - ease(height_m, WATER_M + 0.3, WATER_M + 1.1))
    step = side // 64
    bare = 0.5 * np.maximum(woods[::step, ::step, None], rock[::step, ::step, None])
    snow = rgb(0xDCE2EA) * (1 - bare) + rgb(0x4A504A) * bare
    return texture_of(np.asarray(summer) * _speckle(side)), texture_of(snow)


def mapped_patches(side: int, cells: int, texels: int) -> Records:
    """One map covers them all. It stops half a texel short of its edges, which would otherwise wrap round as a seam."""
    patches, inset = np.zeros((side, side), PATCH), 0.5 / texels
    step = (1 - 2 * inset) / cells
    row, column = np.mgrid[:side, :side] * (cells // side) * step + inset
    patches["uv"] = stacked(column, row, step, 0, 0, step)
    return patches


def write_tile(folder: Path, land: Land, tile: Tile, origin: Tile, by_the_line: bool) -> None:
    name = terrain_name((tile[0] + origin[0], tile[1] + origin[1]))
    texture, texels = f"land{name}.ace", 512 if by_the_line else 128
    for place, painted in zip(("", "Snow"), _textures(land, tile, texels), strict=True):
        write_ace(folder / "TERRTEX" / place / texture, painted)
    patches, cells = mapped_patches(PATCHES, CELLS, texels), CELLS // PATCHES
    lowest_m = sliding_window_view(land.heights_m, (cells + 1, cells + 1))[::cells, ::cells].min(axis=(2, 3))
    patches["flags"] = WATER * (lowest_m < WATER_M)
    terrain = TerrainFile(
        land.heights_m[:-1, :-1],
        land.holes[:-1, :-1] if land.holes.any() else None,
        CELL_M,
        patches,
        [TerrainShader(texture, MICROTEXTURE, 300.0)],
        (WATER_M,) * 4 if patches["flags"].any() else None,
    )
    write_terrain(folder / "TILES" / f"{name}.t", terrain)

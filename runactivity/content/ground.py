"""The ground: terrain files cut to world tiles and joined at their edges, and heights anywhere on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.coordinates import TILE_M, Tile, terrain_name
from runactivity.formats.filenames import locate
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.terrain import PATCH, TerrainFile, TerrainShader, on_triangles, read_terrain, sample_tiles
from runactivity.jit import Floats

CELLS = 256  # Along a tile, at the least.
_CACHED_TILES = 128
_LEVEL_GRID = 64
_UNDER_TRACK_M = 0.1


@dataclass(frozen=True)
class GroundTile:
    terrain: TerrainFile
    heights_m: NDArray[np.float32]  # With the last row and column, which are the neighbours' first.


class Ground:
    """Safe to use from several threads. `track_points` is asked only if some terrain is missing."""

    def __init__(self, route_folder: Path, track_points: Callable[[], Floats], problems: Problems) -> None:
        self._folder = locate(route_folder, "TILES")
        self._track_points = lru_cache(1)(track_points)
        self._problems = problems
        self._terrain = lru_cache(_CACHED_TILES)(self._read)
        self.tile = lru_cache(_CACHED_TILES)(self._join)

    def heights_at(self, x: Floats, z: Floats) -> Floats:
        return sample_tiles(lambda tile: self.tile(tile).heights_m, x, z)

    def height_at(self, x: float, z: float) -> float:
        return float(self.heights_at(np.array([x]), np.array([z]))[0])

    def is_off_the_map(self, tile: Tile) -> bool:
        """Beyond a route's terrain and its track there is nothing to see, which may well be sea."""
        if self._folder is None or any(locate(self._folder, f"{terrain_name(tile, span)}.t") for span in (1, 2)):
            return False
        return bool(np.abs(self._track_points()[:, ::2] / TILE_M - tile).max(axis=1).min(initial=1) > 0.75)

    def _join(self, tile: Tile) -> GroundTile:
        terrain = self._terrain(tile)
        beyond = (self._terrain((tile[0] + dx, tile[1] + dz)).heights_m for dx, dz in ((1, 0), (0, -1), (1, -1)))
        return GroundTile(terrain, joined_heights(terrain.heights_m, *beyond))

    def _read(self, tile: Tile) -> TerrainFile:
        for span in (1, 2):
            if path := locate(self._folder, f"{terrain_name(tile, span)}.t"):
                try:
                    return _part_of(read_terrain(path, self._problems), span, tile[0] % span, span - 1 - tile[1] % span)
                except UnusableFile as error:
                    self._problems.add(replace(error.problem, message=f"{error.problem.message}; using level ground"))
        return self._level_ground(tile)

    def _level_ground(self, tile: Tile) -> TerrainFile:
        """Each height is a mean of the track's, weighted steeply toward the nearest."""
        points = self._track_points() - np.array([tile[0] * TILE_M, 0, tile[1] * TILE_M])
        near = np.abs(points[:, ::2]).max(axis=1) < 0.7 * TILE_M
        near[:: max(len(points) // 100, 1)] = True
        x, y, z = points[near].T
        marks = np.linspace(-TILE_M / 2, TILE_M / 2, _LEVEL_GRID + 1)[:, None]
        rows = []
        for northing in marks[::-1]:
            weights = ((marks - x) ** 2 + (northing - z) ** 2 + 400.0) ** -4
            rows.append(weights @ y / weights.sum(axis=1) - _UNDER_TRACK_M)
        patches = np.zeros((16, 16), PATCH)
        patches["uv"] = 0, 0, 1 / 16, 0, 0, 1 / 16
        return TerrainFile(
            _refined(np.array(rows, np.float32), CELLS), None, TILE_M / CELLS, patches, [TerrainShader("")], None
        )


def joined_heights(own: NDArray[np.float32], *beyond: NDArray[np.float32] | None) -> NDArray[np.float32]:
    """With a last column and row from the tiles to the east, south and south-east. Without one, its edge repeats."""
    east, south, corner = beyond
    grid, shares = np.pad(own, (0, 1), "edge"), np.linspace(0, 1, len(own) + 1)
    last_m = grid[-1, -1] if corner is None else corner[0, 0]
    if east is not None:
        grid[:, -1] = np.interp(shares, np.linspace(0, 1, len(east) + 1), np.append(east[:, 0], last_m))
    if south is not None:
        grid[-1] = np.interp(shares, np.linspace(0, 1, len(south) + 1), np.append(south[0], last_m))
    return grid


def _refined(grid: NDArray[np.float32], cells: int) -> NDArray[np.float32]:
    marks = np.arange(cells) * (len(grid) - 1) / cells
    return on_triangles(grid, *np.meshgrid(marks, marks)).astype(np.float32)


def _part_of(terrain: TerrainFile, span: int, column: int, row: int) -> TerrainFile:
    """One world tile of a terrain tile, with at least CELLS cells a side."""
    cells, side = len(terrain.heights_m) // span, max(len(terrain.patches) // span, 1)
    if span == 1 and cells >= CELLS:
        return terrain
    factor = max(CELLS // cells, 1)
    grid = np.pad(terrain.heights_m, (0, 1), "edge")[row * cells :, column * cells :][: cells + 1, : cells + 1]
    patches = terrain.patches[
        min(row * side, len(terrain.patches) - 1) :, min(column * side, len(terrain.patches) - 1) :
    ]
    patches = patches[:side, :side].copy()
    patches["uv"][..., 2:] /= factor
    holes = terrain.holes
    if holes is not None:
        holes = np.kron(holes[row * cells :, column * cells :][:cells, :cells], np.ones((factor, factor), bool))
    water_m = terrain.water_m and tuple(
        water_level(terrain.water_m, (column + east) / span, 1 - (row + south) / span)
        for east, south in ((0, 1), (1, 1), (1, 0), (0, 0))
    )
    return TerrainFile(
        _refined(grid, cells * factor), holes, TILE_M / (cells * factor), patches, terrain.shaders, water_m
    )


def water_level(corners_m: tuple[float, ...], east: Any, north: Any) -> Any:
    """`east` and `north` are shares of the tile's side."""
    south_west, south_east, north_east, north_west = corners_m
    return (south_west + (south_east - south_west) * east) * (1 - north) + (
        north_west + (north_east - north_west) * east
    ) * north

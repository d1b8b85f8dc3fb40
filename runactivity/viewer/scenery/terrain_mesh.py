"""Terrain as few triangles as keep it within a tolerance of the true ground.

MSTS's chessboard of diagonals is what comes of halving right triangles again and again. So each sample
gets the error of leaving it out, no smaller than that of any sample which depends on it, and a triangle is
halved only while that is too large. Neighbours then always agree on their shared edge, and nothing cracks.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from runactivity.content.ground import GroundTile
from runactivity.formats.coordinates import TILE_M
from runactivity.formats.terrain import NOT_DRAWN
from runactivity.jit import Ints, Records
from runactivity.viewer.surfaces import ALWAYS_M, VERTEX, Opacity, Surface
from runactivity.viewer.texture_pages import NEUTRAL

Grid = NDArray[np.float32]
_SKIRT_TOLERANCES = 3


class TerrainMesher:
    """Each chunk's rim has a skirt, which hides the cracks where it meets another tile or another tolerance."""

    def __init__(self, ground: GroundTile, chunk_patches: int, side_m: float = TILE_M) -> None:
        self._patches, heights_m = ground.terrain.patches, ground.heights_m
        self._cells = cells = len(heights_m) - 1
        self._side, self._spacing_m = cells // len(self._patches), side_m / cells
        self._chunk_cells = chunk_patches * self._side
        holes = np.zeros(heights_m.shape, bool)
        if ground.terrain.holes is not None:
            holes[:-1, :-1] = ground.terrain.holes
        self._heights_m = heights_m
        self._holes, self._errors_m = (
            sliding_window_view(grid, (self._side + 1, self._side + 1))[:: self._side, :: self._side]
            for grid in (holes, _errors(heights_m, holes, self._side))
        )

    def surface(self, patches: Ints, layers: Ints, tolerance_m: float) -> Surface:
        """`patches` are rows of (row, column), and `layers` their textures' layers."""
        drawn = self._patches["flags"][tuple(patches.T)] & NOT_DRAWN == 0
        patches, layers, samples = patches[drawn], layers[drawn], (self._side + 1) ** 2
        corners = self._triangles(patches, tolerance_m)
        is_used = np.zeros(len(patches) * samples, bool)
        is_used[corners] = True
        used, numbers = np.flatnonzero(is_used), np.empty(len(is_used), np.uint32)
        numbers[used] = np.arange(len(used))
        patch, sample = np.divmod(used, samples)
        down, right = np.divmod(sample, self._side + 1)
        rows, columns = patches[patch, 0] * self._side + down, patches[patch, 1] * self._side + right

        vertices, uvs = self._vertices(rows, columns), self._patches["uv"][tuple(patches.T)][patch].T
        vertices["uv"] = (uvs[:2] + right * uvs[2::2] + down * uvs[3::2]).T
        vertices["layer"] = layers[patch]
        rim = _rim(numbers[corners], rows, columns, self._chunk_cells)
        hem = vertices[rim.ravel()]
        hem["position"][:, 1] -= _SKIRT_TOLERANCES * tolerance_m
        skirt = np.column_stack([rim, len(vertices) + np.arange(len(hem), dtype=np.uint32).reshape(-1, 2)])
        indices = np.append(numbers[corners], skirt[:, [1, 0, 2, 1, 2, 3]])
        return Surface(np.concatenate([vertices, hem], dtype=VERTEX), indices, NEUTRAL, Opacity.SOLID, ALWAYS_M)

    def _triangles(self, patches: Ints, tolerance_m: float) -> Ints:
        """Their corners, counted through each patch's samples in turn."""
        at, samples = tuple(patches.T), (self._side + 1) ** 2
        corners, middles = _all_triangles(self._side)
        needed = self._errors_m[at].reshape(-1, samples) > tolerance_m
        needed[:, 0] = False
        exists = needed[:, corners[:, 2]]
        exists[:, :4] = patches.sum(axis=1, keepdims=True) % 2 == (0, 0, 1, 1)
        patch, triangle = np.nonzero(exists & ~needed[:, middles])
        chosen = corners[triangle] + samples * patch[:, None]
        holes = self._holes[at].ravel()
        return chosen[~holes[chosen].any(axis=1)] if holes.any() else chosen

    def _vertices(self, rows: Ints, columns: Ints) -> Records:
        heights_m, last, vertices = self._heights_m, self._cells, np.zeros(len(rows), VERTEX)
        west, north = np.maximum(columns - 1, 0), np.maximum(rows - 1, 0)
        east, south = np.minimum(columns + 1, last), np.minimum(rows + 1, last)
        to_east = (heights_m[rows, west] - heights_m[rows, east]) / ((east - west) * self._spacing_m)
        to_north = (heights_m[south, columns] - heights_m[north, columns]) / ((south - north) * self._spacing_m)
        up = 127 / np.sqrt(1 + to_east**2 + to_north**2)
        vertices["normal"] = np.column_stack([to_east * up, up, to_north * up])
        x, z = (columns - last / 2) * self._spacing_m, (last / 2 - rows) * self._spacing_m
        vertices["position"], vertices["far_m"] = np.column_stack([x, heights_m[rows, columns], z]), ALWAYS_M
        return vertices


@cache
def _all_triangles(side: int) -> tuple[Ints, Ints]:
    """Every triangle that a patch could have, as samples: its long side's ends and its right angle; and the middle
    of that side, or 0 if it cannot be halved. The first two are the whole of an even patch, and the next of an odd."""
    north_west, north_east, south_west, south_east = 0, side, side * (side + 1), side * (side + 2)
    even = (south_east, north_west, north_east), (north_west, south_east, south_west)
    odd = (north_east, south_west, north_west), (south_west, north_east, south_east)
    levels, halved = [np.array([*even, *odd])], np.array(even)
    for _ in range(2 * (side.bit_length() - 1)):
        first, second, apex = halved.T
        middle = (first + second) // 2
        halved = np.concatenate([np.column_stack([apex, first, middle]), np.column_stack([second, apex, middle])])
        levels.append(halved)
    corners = np.concatenate(levels)
    middles = corners[:, :2].sum(axis=1) // 2
    middles[-len(levels[-1]) :] = 0
    return corners, middles


def _rim(triangles: NDArray[np.uint32], rows: Ints, columns: Ints, chunk_cells: int) -> NDArray[np.uint32]:
    """The edges that run along a line between chunks. `rows` and `columns` are by vertex."""
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    on_rim = (rows % chunk_cells == 0) | (columns % chunk_cells == 0)
    edges = np.column_stack([starts, ends])[on_rim[starts] & on_rim[ends]]
    down, across = rows[edges], columns[edges]
    along_row = (down[:, 0] == down[:, 1]) & (down[:, 0] % chunk_cells == 0)
    return edges[along_row | (across[:, 0] == across[:, 1]) & (across[:, 0] % chunk_cells == 0)]


def _errors(heights_m: Grid, holes: NDArray[np.bool_], patch_cells: int) -> Grid:
    """From the finest samples to the coarsest. Those around a hole cannot be left out."""
    errors_m = np.zeros_like(heights_m)
    for row, column in np.argwhere(holes).tolist():
        errors_m[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = np.inf
    finer = np.zeros((len(heights_m) + 1,) * 2, np.float32)  # The middles of the last level's squares, with a border.
    for step in (2**level for level in range(patch_cells.bit_length() - 1)):
        heights, errors = heights_m[::step, ::step], errors_m[::step, ::step]
        around = np.maximum(np.maximum(finer[1:, 1:], finer[1:, :-1]), np.maximum(finer[:-1, 1:], finer[:-1, :-1]))
        for own, error, below in ((heights, errors, around), (heights.T, errors.T, around.T)):  # The middles of edges.
            miss = np.abs(own[::2, 1::2] - (own[::2, :-1:2] + own[::2, 2::2]) / 2)
            error[::2, 1::2] = np.maximum.reduce([error[::2, 1::2], miss, below[::2, 1::2]])
        knots, squares = heights[::2, ::2], np.arange(len(heights) // 2)
        is_even = (squares[:, None] + squares) % 2 == 0
        between = np.where(is_even, knots[:-1, :-1] + knots[1:, 1:], knots[:-1, 1:] + knots[1:, :-1]) / 2
        sides = errors[:-1:2, 1::2], errors[2::2, 1::2], errors[1::2, :-1:2], errors[1::2, 2::2]
        errors[1::2, 1::2] = np.maximum.reduce([errors[1::2, 1::2], np.abs(heights[1::2, 1::2] - between), *sides])
        finer = np.pad(errors[1::2, 1::2], 1)
    return errors_m

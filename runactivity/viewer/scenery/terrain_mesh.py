"""Terrain as few triangles as keep it within a tolerance of the true ground.

MSTS's chessboard of diagonals is what comes of halving right triangles again and again. So each sample
gets the error of leaving it out, no smaller than that of any sample which depends on it, and a triangle is
halved only while that is too large. Neighbours then always agree on their shared edge, and nothing cracks.
"""

import numpy as np
from numpy.typing import NDArray

from runactivity.content.ground import GroundTile
from runactivity.formats.coordinates import TILE_M
from runactivity.formats.terrain import NOT_DRAWN, PATCH, TerrainFile
from runactivity.jit import Ints, Records, kernel
from runactivity.viewer.surfaces import ALWAYS_M, VERTEX, Opacity, Surface
from runactivity.viewer.texture_pages import NEUTRAL

Grid = NDArray[np.float32]


class TerrainMesher:
    """Every `seam_cells` there runs a line at full detail, along which different tolerances can meet.

    With no seams, the tile's rim has a skirt instead, to hide the cracks. That takes far fewer triangles.
    """

    def __init__(self, ground: GroundTile, seam_cells: int | None, side_m: float = TILE_M) -> None:
        self._patches, self._heights_m = ground.terrain.patches, ground.heights_m
        cells = len(self._heights_m) - 1
        self._patch_cells, self._spacing_m = cells // len(self._patches), side_m / cells
        self._holes = np.zeros(self._heights_m.shape, bool)
        if ground.terrain.holes is not None:
            self._holes[:-1, :-1] = ground.terrain.holes
        self._errors_m = np.zeros_like(self._heights_m)
        self._rim_m = None if seam_cells else side_m / 2
        if seam_cells:
            self._errors_m[::seam_cells] = self._errors_m[:, ::seam_cells] = np.inf
        for row, column in np.argwhere(self._holes).tolist():
            self._errors_m[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = np.inf
        _measure_errors(self._heights_m, self._errors_m, self._patch_cells)

    def surface(self, patches: Ints, layers: Ints, tolerance_m: float) -> Surface:
        """`patches` are rows of (row, column), and `layers` their textures' layers."""
        drawn = self._patches["flags"][patches[:, 0], patches[:, 1]] & NOT_DRAWN == 0
        patches, layers = patches[drawn], layers[drawn]
        side = self._patch_cells
        vertices, indices = (
            np.empty(len(patches) * (side + 1) ** 2, VERTEX),
            np.empty(len(patches) * side**2 * 6, np.uint32),
        )
        uvs = self._patches["uv"][patches[:, 0], patches[:, 1]]
        vertex_count, index_count = _triangulate(
            self._heights_m,
            self._errors_m,
            self._holes,
            patches * side,
            side,
            uvs,
            layers,
            self._spacing_m,
            tolerance_m,
            vertices,
            indices,
        )
        vertices, indices = vertices[:vertex_count], indices[:index_count]
        if self._rim_m:
            vertices, indices = _with_skirt(vertices, indices, self._rim_m, 3 * tolerance_m)
        return Surface(vertices, indices, NEUTRAL, Opacity.SOLID, ALWAYS_M)


def _with_skirt(
    vertices: Records, indices: NDArray[np.uint32], rim_m: float, depth_m: float
) -> tuple[Records, NDArray[np.uint32]]:
    edges = np.column_stack([indices, np.roll(indices.reshape(-1, 3), -1, axis=1).ravel()])
    edges = edges[(np.abs(vertices["position"][edges][..., ::2].sum(axis=1)) == 2 * rim_m).any(axis=1)]
    hem = vertices[edges.ravel()]
    hem["position"][:, 1] -= depth_m
    corners = np.column_stack([edges, len(vertices) + np.arange(len(hem), dtype=np.uint32).reshape(-1, 2)])
    return np.concatenate([vertices, hem], dtype=VERTEX), np.append(indices, corners[:, [1, 0, 2, 1, 2, 3]])


def compile_mesher() -> None:
    heights_m = np.zeros((3, 3), np.float32)
    ground = GroundTile(TerrainFile(heights_m, None, 8.0, np.zeros((1, 1), PATCH), [], None), heights_m)
    TerrainMesher(ground, 2).surface(np.zeros((1, 2), np.int64), np.zeros(1, np.int64), 1.0)


@kernel
def _measure_errors(heights: Grid, errors: Grid, patch_cells: int) -> None:
    last, step = len(heights) - 1, 1
    while step < patch_cells:
        half = step // 2
        for row in range(0, last + 1, step):  # The middles of edges.
            across = row // step % 2 == 0
            down, right = (0, step) if across else (step, 0)
            for column in range(right, last + 1, 2 * step):
                between = (heights[row - down, column - right] + heights[row + down, column + right]) / 2
                error = max(abs(heights[row, column] - between), errors[row, column])
                for y in (row - half, row + half):
                    for x in (column - half, column + half):
                        if 0 <= y <= last and 0 <= x <= last:
                            error = max(error, errors[y, x])
                errors[row, column] = error
        for row in range(step, last, 2 * step):  # The middles of squares.
            for column in range(step, last, 2 * step):
                lean = step if (row // (2 * step) + column // (2 * step)) % 2 == 0 else -step
                between = (heights[row - step, column - lean] + heights[row + step, column + lean]) / 2
                error = max(abs(heights[row, column] - between), errors[row, column])
                error = max(error, errors[row - step, column], errors[row + step, column])
                errors[row, column] = max(error, errors[row, column - step], errors[row, column + step])
        step *= 2


@kernel
def _triangulate(
    heights: Grid,
    errors: Grid,
    holes: NDArray[np.bool_],
    corners: Ints,
    side: int,
    uvs: NDArray[np.float64],
    layers: Ints,
    spacing_m: float,
    tolerance_m: float,
    vertices: Records,
    indices: NDArray[np.uint32],
) -> tuple[int, int]:
    last, vertex_count, index_count = len(heights) - 1, 0, 0
    numbers = np.empty((side + 1) ** 2, np.int64)
    for patch in range(len(corners)):
        top, left, first = corners[patch, 0], corners[patch, 1], vertex_count
        for at in range(len(numbers)):
            numbers[at] = -1
        # Each triangle is the two ends of its long side and then its right angle, as (row, column) in the patch.
        if (top + left) // side % 2 == 0:
            waiting = [(side, side, 0, 0, 0, side), (0, 0, side, side, side, 0)]
        else:
            waiting = [(0, side, side, 0, 0, 0), (side, 0, 0, side, side, side)]
        while waiting:
            ay, ax, by, bx, cy, cx = waiting.pop()
            my, mx = (ay + by) // 2, (ax + bx) // 2
            if abs(ay - cy) + abs(ax - cx) > 1 and errors[top + my, left + mx] > tolerance_m:
                waiting.append((cy, cx, ay, ax, my, mx))
                waiting.append((by, bx, cy, cx, my, mx))
            elif not (holes[top + ay, left + ax] or holes[top + by, left + bx] or holes[top + cy, left + cx]):
                for y, x in ((ay, ax), (by, bx), (cy, cx)):
                    if numbers[y * (side + 1) + x] < first:
                        numbers[y * (side + 1) + x] = vertex_count
                        row, column, vertex = top + y, left + x, vertices[vertex_count]
                        vertex_count += 1
                        vertex.position[0], vertex.position[2] = (
                            (column - last / 2) * spacing_m,
                            (last / 2 - row) * spacing_m,
                        )
                        vertex.position[1] = heights[row, column]
                        west, east, north, south = (
                            max(column - 1, 0),
                            min(column + 1, last),
                            max(row - 1, 0),
                            min(row + 1, last),
                        )
                        to_east = (heights[row, west] - heights[row, east]) / ((east - west) * spacing_m)
                        to_north = (heights[south, column] - heights[north, column]) / ((south - north) * spacing_m)
                        scale = 127.0 / (1.0 + to_east * to_east + to_north * to_north) ** 0.5
                        vertex.normal[0], vertex.normal[1], vertex.normal[2] = to_east * scale, scale, to_north * scale
                        vertex.uv[0] = uvs[patch, 0] + x * uvs[patch, 2] + y * uvs[patch, 3]
                        vertex.uv[1] = uvs[patch, 1] + x * uvs[patch, 4] + y * uvs[patch, 5]
                        vertex.lighting = vertex.near_m = vertex.part = 0
                        vertex.layer, vertex.far_m = layers[patch], ALWAYS_M
                    indices[index_count] = numbers[y * (side + 1) + x]
                    index_count += 1
    return vertex_count, index_count

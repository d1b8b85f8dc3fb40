"""Terrain tiles: the .t file, with its heights (_y.raw) and holes (_f.raw)."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from runactivity.formats.container import read_bytes
from runactivity.formats.coordinates import TILE_M, Tile
from runactivity.formats.filenames import locate
from runactivity.formats.parse import parse
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.tree import Tree
from runactivity.formats.writer import Node, counted, write_binary
from runactivity.jit import Floats, Ints, Records, record

PATCH = record(flags=np.int64, shader=np.int64, uv=(np.float64, 6))  # u0, v0, ui, uj, vi, vj.
NOT_DRAWN, WATER = 0x01, 0xC0
MAX_SAMPLES, MAX_SHADERS = 2048, 4096
_HIDDEN_VERTEX = 0x04


@dataclass(frozen=True, slots=True)
class TerrainShader:
    texture: str
    microtexture: str = "microtex.ace"
    micro_repeats: float = 32.0


@dataclass(frozen=True)
class TerrainFile:
    """Rows run from north to south. The last row and column belong to the neighbouring tiles."""

    heights_m: NDArray[np.float32]
    holes: NDArray[np.bool_] | None
    spacing_m: float
    patches: Records  # Square. Every shader index is valid.
    shaders: list[TerrainShader]
    water_m: tuple[float, ...] | None  # At the SW, SE, NE and NW corners.


def on_triangles(grid: NDArray[np.float32], column: Floats, row: Floats) -> Floats:
    """Each cell is two triangles, and the diagonal between them alternates like a chessboard."""
    left, top = (np.minimum(np.maximum(value, 0).astype(np.int64), len(grid) - 2) for value in (column, row))
    mirrored = (left + top) % 2
    across, down = np.abs(column - left - mirrored), row - top
    start, end = grid[top, left + mirrored], grid[top + 1, left + 1 - mirrored]
    corner = np.where(across > down, grid[top, left + 1 - mirrored], grid[top + 1, left + mirrored])
    return start + np.maximum(across, down) * (corner - start) + np.minimum(across, down) * (end - corner)


def sample_tiles(grid_of: Callable[[Tile], NDArray[np.float32]], x: Floats, z: Floats) -> Floats:
    """Values anywhere on the map, from a grid for each tile that has its last row and column too."""
    east, north = x / TILE_M + 0.5, z / TILE_M + 0.5
    tile_x, tile_z, values = np.floor(east), np.floor(north), np.zeros(len(x))
    keys = tile_x * 2**20 + tile_z
    for first in np.unique(keys, return_index=True)[1].tolist():
        here, grid = keys == keys[first], grid_of((int(tile_x[first]), int(tile_z[first])))
        cells = len(grid) - 1
        values[here] = on_triangles(
            grid, (east[here] - tile_x[first]) * cells, (tile_z[first] + 1 - north[here]) * cells
        )
    return values


def read_terrain(path: Path, problems: Problems) -> TerrainFile:
    tree = parse(path, problems)
    root = np.array([tree.require("terrain", "a terrain tile")])
    count, floor_m, scale_m, spacing_m = (
        float(tree.numbers(tree.child(root, "terrain_samples", f"terrain_{name}"), 1)[0, 0])
        for name in ("nsamples", "sample_floor", "sample_scale", "sample_size")
    )
    size = int(count)
    if not 16 <= size <= MAX_SAMPLES or size & (size - 1) or spacing_m <= 0:
        raise UnusableFile(path, f"its grid of {size} samples, {spacing_m:g} m apart, is not one that can be used")
    samples = _read_raw(path, "_y.raw", size, "<u2")
    if samples is None:
        raise UnusableFile(path, f"its heights, {path.stem}_y.raw, are missing")
    flags = _read_raw(path, "_f.raw", size, "u1")
    shaders = _shaders(tree, tree.descendants(root[0], "terrain_shader")[:MAX_SHADERS])
    water = tree.child(root, "terrain_water_height_offset")
    corners = tree.numbers(water, 4)[0].tolist()
    return TerrainFile(
        samples * np.float32(scale_m) + np.float32(floor_m),
        None if flags is None else flags & _HIDDEN_VERTEX != 0,
        spacing_m,
        _patches(tree, root, size, len(shaders)),
        shaders,
        tuple(corner or corners[0] for corner in corners) if water[0] >= 0 else None,
    )


def _read_raw(path: Path, ending: str, size: int, kind: str) -> NDArray[np.uint16] | None:
    raw = locate(path.parent, path.stem + ending)
    if raw is None:
        return None
    data = read_bytes(raw)
    if len(data) < size * size * np.dtype(kind).itemsize:
        raise UnusableFile(raw, f"is too short for {size} x {size} samples")
    return np.frombuffer(data, kind, size * size).reshape(size, size)


def _shaders(tree: Tree, blocks: Ints) -> list[TerrainShader]:
    shaders = []
    for block in blocks.tolist():
        textures = tree.texts(tree.descendants(block, "terrain_texslot")) or [""]
        repeats = tree.numbers(tree.descendants(block, "terrain_uvcalc")[1:2], 1, first=3).sum()
        shaders.append(TerrainShader(textures[0], [*textures, "microtex.ace"][1], float(repeats) or 32.0))
    return shaders or [TerrainShader("")]


def _patches(tree: Tree, root: Ints, size: int, shader_count: int) -> Records:
    first_set = np.append(tree.descendants(root[0], "terrain_patchset"), -1)[0]
    blocks = tree.descendants(first_set, "terrain_patchset_patch")
    side = round(len(blocks) ** 0.5)
    if side < 1 or side * side != len(blocks) or size % side:
        raise UnusableFile(tree.file, f"its {len(blocks)} patches do not cover the tile")
    patches = np.zeros(len(blocks), PATCH)
    patches["flags"] = tree.hex_words(blocks)
    patches["shader"] = tree.integers(blocks, 7).clip(0, shader_count - 1)
    patches["uv"] = tree.numbers(blocks, 6, first=8)
    return patches.reshape(side, side)


def write_terrain(path: Path, terrain: TerrainFile) -> None:
    heights: Floats = terrain.heights_m.astype(np.float64)
    floor_m = float(np.floor(heights.min()))
    scale_m = float(np.float32(max(heights.max() - floor_m, 1.0) / 65000))
    samples = Node(
        "terrain_samples",
        Node("terrain_nsamples", len(heights)),
        Node("terrain_sample_rotation", 0.0),
        Node("terrain_sample_floor", floor_m),
        Node("terrain_sample_scale", scale_m),
        Node("terrain_sample_size", terrain.spacing_m),
        *([Node("terrain_sample_fbuffer", f"{path.stem}_f.raw")] if terrain.holes is not None else []),
        *(Node(f"terrain_sample_{kind}buffer", f"{path.stem}_{kind}.raw") for kind in "yen"),
    )
    water = [Node("terrain_water_height_offset", *terrain.water_m)] if terrain.water_m else []
    shaders = counted("terrain_shaders", [_shader_node(shader) for shader in terrain.shaders])
    patches = Node("terrain_patches", counted("terrain_patchsets", [_patch_set_node(terrain)]))
    write_binary(
        path, "t6", Node("terrain", Node("terrain_errthreshold_scale", 1.0), *water, samples, shaders, patches)
    )
    np.rint((heights - floor_m) / scale_m).astype("<u2").tofile(path.with_name(f"{path.stem}_y.raw"))
    if terrain.holes is not None:
        (terrain.holes * np.uint8(_HIDDEN_VERTEX)).tofile(path.with_name(f"{path.stem}_f.raw"))


def _shader_node(shader: TerrainShader) -> Node:
    slots = [Node("terrain_texslot", shader.texture, 1, 0), Node("terrain_texslot", shader.microtexture, 1, 1)]
    rules = [Node("terrain_uvcalc", 1, 0, 0, 0.0), Node("terrain_uvcalc", 2, 0, 1, shader.micro_repeats)]
    return Node(
        "terrain_shader", "DetailTerrain", counted("terrain_texslots", slots), counted("terrain_uvcalcs", rules)
    )


def _patch_set_node(terrain: TerrainFile) -> Node:
    side = len(terrain.patches)
    cells = len(terrain.heights_m) // side
    half_m = cells * terrain.spacing_m / 2
    by_patch = terrain.heights_m.reshape(side, cells, side, cells)
    middle_m, relief_m = by_patch.mean(axis=(1, 3)).tolist(), np.ptp(by_patch, axis=(1, 3)).tolist()
    patches = [
        Node(
            "terrain_patchset_patch",
            flags,
            *((2 * column + 1) * half_m, middle_m[row][column], -(2 * row + 1) * half_m),
            *(1.5 * half_m + relief_m[row][column], relief_m[row][column], half_m),
            *(shader, *uv.tolist(), 1.0),
        )
        for row, patches in enumerate(terrain.patches.tolist())
        for column, (flags, shader, uv) in enumerate(patches)
    ]
    return Node(
        "terrain_patchset",
        Node("terrain_patchset_distance", 0),
        Node("terrain_patchset_npatches", side),
        Node("terrain_patchset_patches", *patches),
    )

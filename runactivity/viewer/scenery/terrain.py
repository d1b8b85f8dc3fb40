"""A tile's terrain and water, textured and ready to draw."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from assets.nature import GRASS, MICROTEXTURE
from runactivity.content.ground import GroundTile, water_level
from runactivity.content.textures import SNOW_FLAG
from runactivity.formats.coordinates import TILE_M
from runactivity.formats.environment import WaterLayer
from runactivity.formats.terrain import WATER, TerrainFile
from runactivity.jit import Ints
from runactivity.viewer.batches import AT_ORIGIN, Stamp, merged_node, shown_between
from runactivity.viewer.passes import Pass, Passes
from runactivity.viewer.scenery.terrain_mesh import TerrainMesher
from runactivity.viewer.shape_surfaces import TextureFinder
from runactivity.viewer.surfaces import Lighting, Opacity, Surface, surface
from runactivity.viewer.texture_pages import Layer, Lease

NEAR_TOLERANCES_M, DISTANT_TOLERANCE_M, MOUNTAIN_TOLERANCE_M = (0.03, 0.3), 1.0, 9.0
FINE_WITHIN_M = 150.0  # Of a chunk's corner.
WATER_REPEATS = 4
_PLAIN_WATER = (0.12, 0.24, 0.3)


def add_terrain(
    root: Any, ground: GroundTile, near: bool, textures: TextureFinder, lease: Lease, passes: Passes
) -> None:
    """Near terrain is cut into chunks, each with two levels of detail. Distant terrain is one piece."""
    terrain, coarseness = ground.terrain, passes.quality.terrain_error
    side, chunk_m = len(terrain.patches), 2 * passes.quality.chunk_m
    chunk_side = max(round(side * chunk_m / TILE_M), 1) if near else side
    mesher = TerrainMesher(ground, len(terrain.heights_m) // side * chunk_side if near else None)
    for (row, column, page, micro, repeats), patches in _groups(terrain, chunk_side, textures, lease).items():
        chunk = root.attach_new_node("terrain")
        if not near:
            passes.dress(
                _attach(chunk, _mesh(mesher, patches, DISTANT_TOLERANCE_M * coarseness, page)), Pass.FAR_TERRAIN
            )
            continue
        chunk.set_shader_inputs(microtextures=micro.page, micro=(micro.index, repeats))
        east_m, south_m = (np.array([column, row]) + 0.5) * chunk_side / side * TILE_M - TILE_M / 2
        middle = tuple((np.array([row, column]) * 2 + 1) * len(terrain.heights_m) * chunk_side // side // 2)
        centre, fine_m = np.array([east_m, ground.heights_m[middle], -south_m]), 0.71 * chunk_m + FINE_WITHIN_M
        # Close to, the ground has to meet the ballast whatever the preset.
        tolerances_m = NEAR_TOLERANCES_M[0] * min(coarseness, 2), NEAR_TOLERANCES_M[1] * coarseness
        for tolerance_m, reach_m, drawn in zip(
            tolerances_m, ((0, fine_m), (fine_m, 1e6)), (Pass.TERRAIN, Pass.FAR_TERRAIN), strict=True
        ):
            if mesh := _mesh(mesher, patches, tolerance_m, page):
                passes.dress(chunk.attach_new_node(shown_between(*reach_m, centre, mesh)), drawn)


def add_mountains(
    root: Any, ground: GroundTile, side_m: float, textures: TextureFinder, lease: Lease, passes: Passes
) -> None:
    mesher = TerrainMesher(ground, None, side_m)
    passes.dress(root, Pass.MOUNTAINS)
    for (_, _, page, _, _), patches in _groups(ground.terrain, len(ground.terrain.patches), textures, lease).items():
        _attach(root, _mesh(mesher, patches, MOUNTAIN_TOLERANCE_M * passes.quality.terrain_error**1.5, page))


def _groups(terrain: TerrainFile, chunk_side: int, textures: TextureFinder, lease: Lease) -> dict[Any, Ints]:
    """The patches that can be drawn together, as rows of (row, column, layer)."""
    paints = {index: _paint(terrain, index, textures, lease) for index in np.unique(terrain.patches["shader"]).tolist()}
    groups = defaultdict(list)
    for row, indices in enumerate(terrain.patches["shader"].tolist()):
        for column, index in enumerate(indices):
            base, micro, repeats = paints[index]
            groups[row // chunk_side, column // chunk_side, base.page, micro, repeats].append((row, column, base.index))
    return {key: np.array(members) for key, members in groups.items()}


def _mesh(mesher: TerrainMesher, patches: Ints, tolerance_m: float, page: Any) -> Any:
    """None if all of those patches are hidden."""
    mesh = mesher.surface(patches[:, :2], patches[:, 2], tolerance_m)
    return merged_node([Stamp(mesh, AT_ORIGIN, 0)], page) if len(mesh.indices) else None


def _attach(root: Any, mesh: Any) -> Any:
    return root.attach_new_node(mesh) if mesh else root


def _paint(terrain: TerrainFile, index: int, textures: TextureFinder, lease: Lease) -> tuple[Layer, Layer, float]:
    shader, resolver = terrain.shaders[index], textures.resolver
    base = resolver.find(textures.folders, shader.texture, SNOW_FLAG)
    if base is None and shader.texture:
        textures.problems.warn(textures.folders[0], f"the terrain texture {shader.texture} is missing; using grass")
    micro = resolver.find(textures.folders, shader.microtexture, SNOW_FLAG) or textures.find(MICROTEXTURE, 0, Path())
    return lease.layer(base or textures.find(GRASS, SNOW_FLAG, Path())), lease.layer(micro), shader.micro_repeats


def water_surfaces(terrain: TerrainFile, layers: list[WaterLayer], textures: TextureFinder) -> list[Surface]:
    """The lowest layer is the opaque bed, and each one above is blended over it."""
    patches = np.argwhere(terrain.patches["flags"] & WATER)
    if terrain.water_m is None or not len(patches):
        return []
    corners = patches[:, None, ::-1] + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    east, south = np.moveaxis(corners / len(terrain.patches), -1, 0)
    points = np.stack(
        [(east - 0.5) * TILE_M, water_level(terrain.water_m, east, 1 - south), (0.5 - south) * TILE_M], axis=-1
    )
    triangles = 4 * np.arange(len(patches))[:, None] + np.array([0, 1, 2, 0, 2, 3])
    layers = layers or [WaterLayer()]
    return [
        surface(
            points + np.array([0, layer.height_m, 0]),
            (0, 1, 0),
            corners * WATER_REPEATS,
            triangles,
            textures.find(layer.texture, 0, layer.where.file) if layer.texture else _PLAIN_WATER,
            Opacity.WATER if layer.shader.lower().startswith("blend") or layer is layers[-1] else Opacity.SOLID,
            Lighting.WATER if layer is layers[-1] else Lighting.NORMAL,
        )
        for layer in layers
    ]

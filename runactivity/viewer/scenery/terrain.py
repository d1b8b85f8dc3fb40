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
from runactivity.viewer.merging import AT_ORIGIN, Stamp, merged_node, shown_between
from runactivity.viewer.passes import Pass, Passes
from runactivity.viewer.scenery.terrain_mesh import TerrainMesher
from runactivity.viewer.shape_surfaces import TextureFinder
from runactivity.viewer.surfaces import Lighting, Opacity, Surface, surface
from runactivity.viewer.texture_pages import Layer, Lease

FINE_TOLERANCE_M, COARSE_TOLERANCE_M, DISTANT_TOLERANCE_M, MOUNTAIN_TOLERANCE_M = 0.03, 0.3, 1.0, 9.0
FINE_WITHIN_M = 200.0  # Of a chunk's corner.
WATER_REPEATS = 4
_PLAIN_WATER = (0.12, 0.24, 0.3)


def add_terrain(root: Any, ground: GroundTile, textures: TextureFinder, lease: Lease, passes: Passes) -> None:
    """It is cut into chunks, each with two levels of detail."""
    terrain, coarseness = ground.terrain, passes.quality.terrain_error
    side, chunk_m = len(terrain.patches), passes.quality.ground_chunk_m
    chunk_side = max(round(side * chunk_m / TILE_M), 1)
    chunk_cells = len(terrain.heights_m) // side * chunk_side
    mesher, fine_m = TerrainMesher(ground, chunk_side), 0.71 * chunk_m + FINE_WITHIN_M
    for (row, column, page, micro, repeats), patches in _groups(terrain, chunk_side, textures, lease).items():
        east_m, south_m = (np.array([column, row]) + 0.5) * chunk_side / side * TILE_M - TILE_M / 2
        centre = np.array(
            [
                east_m,
                ground.heights_m[row * chunk_cells :, column * chunk_cells :][:chunk_cells, :chunk_cells].mean(),
                -south_m,
            ]
        )
        # Close to, the ground has to meet the ballast whatever the preset.
        if fine := _mesh(mesher, patches, FINE_TOLERANCE_M * min(coarseness, 2), page):
            node = root.attach_new_node(shown_between(0, fine_m, centre, fine))
            node.set_shader_inputs(microtextures=micro.page, micro=(micro.index, repeats))
            passes.dress(node, Pass.TERRAIN)
        if coarse := _mesh(mesher, patches, COARSE_TOLERANCE_M * coarseness, page):
            passes.dress(root.attach_new_node(shown_between(fine_m, 1e6, centre, coarse)), Pass.FAR_TERRAIN)


def add_distant_terrain(
    root: Any, ground: GroundTile, textures: TextureFinder, lease: Lease, passes: Passes, side_m: float = TILE_M
) -> None:
    """In one piece. If it is larger than a tile, it is distant mountains."""
    side, coarseness = len(ground.terrain.patches), passes.quality.terrain_error
    drawn, tolerance_m = Pass.FAR_TERRAIN, DISTANT_TOLERANCE_M * coarseness
    if side_m > TILE_M:
        drawn, tolerance_m = Pass.MOUNTAINS, MOUNTAIN_TOLERANCE_M * coarseness**1.5
    mesher = TerrainMesher(ground, side, side_m)
    for (_, _, page, _, _), patches in _groups(ground.terrain, side, textures, lease).items():
        if mesh := _mesh(mesher, patches, tolerance_m, page):
            passes.dress(root.attach_new_node(mesh), drawn)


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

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

# (Tolerance in metres, from and to what distance of a chunk's middle).
NEAR_DETAILS = ((0.03, 0.0, 800.0), (0.3, 800.0, 1e6))
DISTANT_DETAILS = ((1.5, 0.0, 1e6),)
CHUNK_M = 512.0
WATER_REPEATS = 4
_PLAIN_WATER = (0.12, 0.24, 0.3)


def add_terrain(
    root: Any, ground: GroundTile, near: bool, textures: TextureFinder, lease: Lease, passes: Passes
) -> None:
    """Near terrain is cut into chunks, each with two levels of detail. Distant terrain is one piece."""
    terrain = ground.terrain
    side = len(terrain.patches)
    chunk_side = max(round(side * CHUNK_M / TILE_M), 1) if near else side
    mesher = TerrainMesher(ground, len(terrain.heights_m) // side * chunk_side)
    paints = {index: _paint(terrain, index, textures, lease) for index in np.unique(terrain.patches["shader"]).tolist()}
    groups: dict[tuple[Any, ...], list[tuple[int, int, int]]] = defaultdict(list)
    for (row, column), index in np.ndenumerate(terrain.patches["shader"]):
        base, micro, repeats = paints[index]
        groups[row // chunk_side, column // chunk_side, base.page, micro, repeats].append((row, column, base.index))

    for (row, column, page, micro, repeats), members in groups.items():
        patches: Ints = np.array(members)
        chunk = root.attach_new_node("terrain")
        chunk.set_shader_inputs(microtextures=micro.page, micro=(micro.index, repeats))
        passes.dress(chunk, Pass.TERRAIN if near else Pass.FAR_TERRAIN)
        for tolerance_m, near_m, far_m in NEAR_DETAILS if near else DISTANT_DETAILS:
            mesh = mesher.surface(patches[:, :2], patches[:, 2], tolerance_m * passes.quality.terrain_error)
            if len(mesh.indices):
                east_m, south_m = (np.array([column, row]) + 0.5) * chunk_side / side * TILE_M - TILE_M / 2
                centre = np.array([east_m, terrain.heights_m[patches[0, 0], patches[0, 1]], -south_m])
                chunk.attach_new_node(
                    shown_between(near_m, far_m, centre, merged_node([Stamp(mesh, AT_ORIGIN, 0)], page))
                )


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

"""World objects that take their form from the ground: forests and transfers."""

import numpy as np

from runactivity.content.ground import CELLS, Ground
from runactivity.content.textures import ALL_SEASONS_FLAGS, SNOW_FLAG
from runactivity.formats.coordinates import TILE_M, Tile, tile_centre
from runactivity.formats.world import MAX_TRANSFER_M, MAX_TREES, Forest, Transfer, WorldFile
from runactivity.jit import Floats
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.surfaces import ALWAYS_M, Lighting, Opacity, Surface, quad_triangles, surface
from runactivity.viewer.texture_pages import TextureSource

_TRANSFER_LIFT_M = 0.06
_CELL_M = TILE_M / CELLS


def add_ground_cover(site: Site, world: WorldFile, ground: Ground) -> None:
    placements, textures, file = world.objects["placement"], site.library.textures, world.tree.file
    for forest in world.forests:
        if forest.texture:
            tree = tree_surface(forest, textures.find(forest.texture, ALL_SEASONS_FLAGS, file))
            site.fixed.add([tree], tree_placements(forest, placements[forest.row], site.tile, ground))
    for transfer in world.transfers:
        texture, placement = textures.find(world.file_names[transfer.row], SNOW_FLAG, file), placements[transfer.row]
        upright = np.vstack([np.eye(3), placement[3]])
        site.fixed.add([transfer_surface(transfer, placement, site.tile, ground, texture)], upright[None])


def tree_surface(forest: Forest, texture: TextureSource) -> Surface:
    half, height = forest.tree_size_m[0] / 2, forest.tree_size_m[1]
    sheet = [(-half, 0, 0), (half, 0, 0), (-half, height, 0), (half, height, 0)]
    # Kept just inside the image, or its bottom row would wrap round as specks above the crown.
    uvs = [(0.01, 0.99), (0.99, 0.99), (0.01, 0.01), (0.99, 0.01)]
    reach_m = 0, ALWAYS_M - 1
    return surface(sheet, (0, 0, 0.55), uvs, quad_triangles(1), texture, Opacity.CUT_OUT, Lighting.TREE, reach_m)


def tree_placements(forest: Forest, placement: Floats, tile: Tile, ground: Ground) -> Floats:
    """Files do not say where each tree stands, so the forest's own place seeds the scatter."""
    centre, count = tile_centre(tile), min(max(forest.population, 0), MAX_TREES)
    random = np.random.default_rng(np.abs(placement[3] + centre).astype(np.int64))
    offsets = random.uniform(-0.5, 0.5, (count, 2)) * np.clip(forest.area_m, -2 * TILE_M, 2 * TILE_M)
    scales = forest.scale_range[0] + random.random(count) * (forest.scale_range[1] - forest.scale_range[0])
    trees = np.zeros((count, 4, 3))
    trees[:, 0, 0] = trees[:, 1, 1] = scales
    trees[:, 2, 2] = random.uniform(0.1, 1.8, count)  # This stretches only the normal, and so varies the brightness.
    # Each turns about its anchor, which is kept in quarter metres.
    trees[:, 3] = np.round(4 * (placement[3] + offsets @ placement[::2])) / 4
    trees[:, 3, 1] = ground.heights_at(trees[:, 3, 0] + centre[0], trees[:, 3, 2] + centre[2]) - 0.2
    return trees


def transfer_surface(
    transfer: Transfer, placement: Floats, tile: Tile, ground: Ground, texture: TextureSource
) -> Surface:
    """The terrain's own triangles under it, relative to its position. The shader trims the overhang."""
    size_m = np.clip(np.abs(transfer.size_m), 0.01, MAX_TRANSFER_M)
    reach_m = np.abs(placement[::2, ::2]).T @ size_m / 2
    east, north = (
        np.arange(np.floor((middle - reach) / _CELL_M), np.ceil((middle + reach) / _CELL_M) + 1)
        for middle, reach in zip(placement[3, ::2], np.minimum(reach_m, MAX_TRANSFER_M), strict=True)
    )
    x, z = (grid.ravel() * _CELL_M for grid in np.meshgrid(east, north))
    centre = tile_centre(tile)
    points = np.stack([x, ground.heights_at(x + centre[0], z + centre[2]) + _TRANSFER_LIFT_M, z], axis=1) - placement[3]
    uvs = 0.5 + points[:, ::2] @ placement[::2, ::2].T / size_m * np.array([1, -1])
    row, column = (grid.reshape(-1, 1) for grid in np.mgrid[: len(north) - 1, : len(east) - 1])
    up = len(east)
    rising, falling = np.array([0, up, up + 1, 0, up + 1, 1]), np.array([0, up, 1, 1, up, up + 1])
    triangles = row * up + column + np.where((east[column] + north[row]) % 2 == 0, rising, falling)
    return surface(points, (0, 1, 0), uvs, triangles, texture, Opacity.DECAL, Lighting.DRAPED, (0, ALWAYS_M - 1))

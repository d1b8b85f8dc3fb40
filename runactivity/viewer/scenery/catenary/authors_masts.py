"""Recognises the masts that a route's author has placed."""

from itertools import product

import numpy as np

from runactivity.formats.coordinates import TILE_M, Tile, tile_centre
from runactivity.formats.world import KINDS, WorldFile
from runactivity.jit import Floats
from runactivity.viewer.scenery.catenary.neighbours import Neighbours
from runactivity.viewer.scenery.library import Library
from runactivity.viewer.scenery.objects import by_shape

SERVES_WITHIN_M = 40.0
_MARGIN_M = 200.0  # Beyond a tile's edge, so that it agrees with its neighbours about every mast that they share.
_HEIGHT_M, _WIDTH_M, _THICKEST_M = (5.5, 16.0), (2.0, 60.0), 1.6
_GANTRY = KINDS.index("Gantry")


def authors_masts(library: Library, tile: Tile, over_track: Neighbours, by_track: Neighbours) -> Floats:
    """Points of each that are over the track. The neighbours are points along it, with a short and a long reach."""
    found = [np.zeros((0, 3))]
    for other in product(range(tile[0] - 1, tile[0] + 2), range(tile[1] - 1, tile[1] + 2)):
        if world := library.world(other):
            rows = world.of_kind("Static", "Gantry", "CollideObject")
            places = world.objects["placement"][rows, 3] + tile_centre(other)
            near = np.abs(places - tile_centre(tile))[:, ::2].max(axis=1) < TILE_M / 2 + _MARGIN_M
            for shape, members in by_shape(world, rows[near][by_track.any_near(places[near])]).items():
                if model := library.model(shape[0].lower(), shape[1]):
                    found.append(_arms(world, members, model.box) + tile_centre(other))
    points = np.concatenate(found)
    return points[over_track.any_near(points)]


def _arms(world: WorldFile, rows: list[int], box: Floats) -> Floats:
    """A mast is tall, and thin along the track unless it is called a gantry. These are points along its width."""
    thickness_m, width_m = np.sort((box[1] - box[0])[::2])
    if not (_HEIGHT_M[0] < box[1, 1] < _HEIGHT_M[1] and _WIDTH_M[0] < width_m < _WIDTH_M[1]):
        return np.zeros((0, 3))
    objects = world.objects[rows]
    placements = objects["placement"][(objects["kind"] == _GANTRY) | (thickness_m < _THICKEST_M)]
    return (np.linspace(box[0], box[1], int(width_m) + 2) @ placements[:, :3] + placements[:, 3:]).reshape(-1, 3)

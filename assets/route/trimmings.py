"""Lets a building's doors, chimneys and other small parts drop out of sight before its walls do."""

from dataclasses import replace

import numpy as np

from runactivity.formats.shape import Level, Shape

SEEN_WITHIN_M = 450.0
_LONGEST_EDGE_M = 4.2


def with_trimmings_apart(shape: Shape) -> Shape:
    """Its small triangles become a second model, with a distance of its own."""
    primitives = []
    for primitive in shape.primitives:
        triangles = primitive.triangles.reshape(-1, 3)
        corners = shape.points[shape.vertices[triangles, 0]]
        is_small = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1) < _LONGEST_EDGE_M
        for level, picked in enumerate((~is_small, is_small)):
            primitives += [replace(primitive, level=level, triangles=triangles[picked])] if picked.any() else []
    if len({primitive.level for primitive in primitives}) < 2:
        return shape
    levels = [*shape.levels, Level(1, SEEN_WITHIN_M, len(shape.vertices))]
    return replace(shape, levels=levels, primitives=sorted(primitives, key=lambda primitive: primitive.level))

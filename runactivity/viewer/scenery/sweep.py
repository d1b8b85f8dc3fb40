"""Track and roads drawn by sweeping a cross-section along the database's own geometry."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from assets.permanent_way import BALLAST, RAIL, ROAD
from runactivity.content.textures import TRACK_SNOW_FLAG
from runactivity.formats.coordinates import Tile, tile_centre
from runactivity.jit import Floats, Ints, Records
from runactivity.simulator.track.geometry import RAIL_TOP_M, divide, points_on
from runactivity.viewer.shape_surfaces import TextureFinder
from runactivity.viewer.surfaces import ALWAYS_M, Opacity, Surface, surface

CHUNK_M = 256.0
LONGEST_STEP_M = 50.0
GREATEST_SAG_M = 0.004  # Of a step's chord, from the arc.


@dataclass(frozen=True)
class Strip:
    """Faces of a cross-section, each (x, y, u, v) at its left edge and then at its right."""

    texture: str
    faces: tuple[tuple[float, ...], ...]
    uv_per_m: tuple[float, float]
    opacity: Opacity
    far_m: float


def _rail_faces(left: float, right: float) -> tuple[tuple[float, ...], ...]:
    foot, top = 0.2, RAIL_TOP_M
    return (
        (left, foot, 0, 0.02, left, top, 0, 0.1),
        (left, top, 0, 0.14, right, top, 0, 0.23),
        (right, top, 0, 0.1, right, foot, 0, 0.02),
    )


TRACK: tuple[Strip, ...] = (
    Strip(BALLAST, ((-2.5, 0.2, -0.14, 0, 2.5, 0.2, 0.86, 0),), (0, 1 / 4.8), Opacity.DECAL, ALWAYS_M - 1),
    Strip(RAIL, (*_rail_faces(-0.7925, -0.7175), *_rail_faces(0.7175, 0.7925)), (1 / 6, 0), Opacity.SOLID, 1100.0),
)
ROADWAY: tuple[Strip, ...] = (
    Strip(ROAD, ((-2.55, 0.12, 0, 0, 2.55, 0.12, 1, 0),), (0, 1 / 8), Opacity.DECAL, ALWAYS_M - 1),
)


def swept(
    sections: Records, rows: Ints, profile: tuple[Strip, ...], tile: Tile, textures: TextureFinder
) -> Iterator[tuple[list[Surface], Floats]]:
    """For each chunk that those sections pass through, its surfaces and their placement."""
    lengths_m = sections["length_m"][rows]
    step_m = np.minimum(
        np.sqrt(8 * GREATEST_SAG_M / np.maximum(np.abs(sections["curvature"][rows]), 1e-9)), LONGEST_STEP_M
    )
    counts = np.ceil(lengths_m / step_m).astype(np.int64)
    owners, numbers = divide(counts)
    ends_m = (numbers[:, None] + np.array([0, 1])) * (lengths_m / np.maximum(counts, 1))[owners, None]
    points, tangents = (
        array.reshape(-1, 2, 3) for array in points_on(sections, np.repeat(rows[owners], 2), ends_m.ravel())
    )
    points -= tile_centre(tile)
    rights = np.cross((0, 1, 0), tangents)
    along_m = ends_m + sections["offset_m"][rows[owners], None] % 240  # A whole number of every texture's repeat.

    chunks = np.floor(points.mean(axis=1)[:, ::2] / CHUNK_M)
    for chunk in np.unique(chunks, axis=0):
        here = (chunks == chunk).all(axis=1)
        placement = np.eye(4, 3)
        placement[3] = (chunk[0] + 0.5) * CHUNK_M, points[here, 0, 1].mean(), (chunk[1] + 0.5) * CHUNK_M
        yield (
            [_strip(strip, points[here] - placement[3], rights[here], along_m[here], textures) for strip in profile],
            placement[None],
        )


def _strip(strip: Strip, points: Floats, rights: Floats, along_m: Floats, textures: TextureFinder) -> Surface:
    """Arrays run over step, face, end of the step, edge of the face."""
    faces = np.array(strip.faces).reshape(1, -1, 1, 2, 4)
    points, rights, up = points[:, None, :, None], rights[:, None, :, None], np.array([0.0, 1.0, 0.0])
    positions = points + faces[..., 0:1] * rights + faces[..., 1:2] * up
    run = faces[..., 1:, :2] - faces[..., :1, :2]
    run /= np.linalg.norm(run, axis=-1, keepdims=True)
    normals = np.broadcast_to(run[..., 0:1] * up - run[..., 1:2] * rights, positions.shape)
    uvs = faces[..., 2:] + along_m[:, None, :, None, None] * np.array(strip.uv_per_m)
    triangles = 4 * np.arange(positions.size // 12)[:, None] + np.array([0, 2, 3, 0, 3, 1])
    texture = textures.find(strip.texture, TRACK_SNOW_FLAG, Path())
    return surface(positions, normals, uvs, triangles, texture, strip.opacity, reach_m=(0, strip.far_m))

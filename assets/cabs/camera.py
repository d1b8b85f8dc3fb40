"""Photographs a 3D cab, without a graphics card, to make the pictures of its 2D twin."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from assets.cabs.artwork import SHADOW
from assets.cabs.model import BODY
from assets.mesh import FULL_BRIGHT, GLOSSY
from runactivity.formats.coordinates import axes_from_angles
from runactivity.formats.shape import Shape
from runactivity.jit import Bytes, Floats, Ints, kernel

FOCAL, LEVEL_ROW = 440.0, 298.0  # In the cab's 640 x 480 space: the lens, and the row that it points at.
_LAMP = np.array([-0.5, 0.75, 0.0])
_NEAR_M = 0.05
_LIT, _SELF_LIT, _SHADE = range(3)


@dataclass(frozen=True)
class Exposure:
    pixels: Bytes  # Red, green, blue and opacity; then 255 where the surface shines by itself.
    nearness: NDArray[np.float32]  # One over the distance.


class Camera:
    def __init__(self, shape: Shape, artwork: Bytes, shadow: Bytes, down_deg: float, right_deg: float) -> None:
        self._shape, self._artwork, self._shadow = shape, artwork, shadow
        self._axes = axes_from_angles(np.radians([[down_deg, right_deg, 0.0]]))[0]

    def project(self, points: Floats) -> Floats:
        """To the cab's space, and metres ahead."""
        x, y, z = np.moveaxis(points @ self._axes.T, -1, 0)
        ahead = np.maximum(z, _NEAR_M)
        return np.stack([320 + FOCAL * x / ahead, LEVEL_ROW - FOCAL * y / ahead, z], axis=-1)

    def triangles(self, nodes: list[int], frame: float | None = None) -> Floats:
        """For each corner: its place, its texture's u and v, its brightness, its glint and its kind of surface."""
        shape, pieces = self._shape, []
        for primitive in shape.primitives:
            if (material := shape.materials[primitive.material]).matrix in nodes:
                pose = np.eye(4, 3) if material.matrix == BODY else shape.matrices[material.matrix]
                if frame is not None and shape.animation and material.matrix in shape.animation.nodes:
                    pose = shape.animation.nodes[material.matrix].pose(pose, np.array([frame]))[0]
                points, normals, uvs = shape.vertices[primitive.triangles.ravel()].T
                places, outward = shape.points[points] @ pose[:3] + pose[3], shape.normals[normals] @ pose[:3]
                kind = (
                    _SHADE
                    if material.image == SHADOW.image
                    else _SELF_LIT
                    if material.lighting == FULL_BRIGHT
                    else _LIT
                )
                light = _light(places, outward, material.lighting == GLOSSY) if kind == _LIT else (1, 0)
                columns = np.broadcast_arrays(*places.T, *shape.uvs[uvs].T, *light, kind)
                pieces.append((kind, np.stack(columns, axis=1).reshape(-1, 3, 8)))
        return np.concatenate([corners for _, corners in sorted(pieces, key=lambda piece: piece[0])])

    def expose(self, triangles: Floats, box: Ints, scale: float, behind: Exposure | None = None) -> Exposure:
        """`box` is the left, top, right and bottom of what to draw, in pixels of which `scale` make a unit."""
        left, top, right, bottom = box.tolist()
        pixels = np.zeros((bottom - top, right - left, 5), np.uint8)
        nearness = behind.nearness[top:bottom, left:right].copy() if behind else np.zeros(pixels.shape[:2], np.float32)
        corners, seen = triangles[..., :3] @ self._axes.T, self.project(triangles[..., :3])
        # A ray's product with each of these is its weight on that corner, over its distance.
        edges = np.cross(np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1))
        volumes = (corners[:, 0] * edges[:, 0]).sum(axis=1)
        shown = (volumes < -1e-14) & (seen[..., 2].max(axis=1) > _NEAR_M)
        to_ray = np.array(
            [[1, 0, left + 0.5 - 320 * scale], [0, -1, LEVEL_ROW * scale - top - 0.5], [0, 0, FOCAL * scale]]
        )
        weights = edges[shown] / volumes[shown, None, None] @ to_ray / (FOCAL * scale)
        places = seen[shown, :, :2] * scale - (left, top)
        bounds = np.hstack([places.min(axis=1), places.max(axis=1) + 1]).clip(0, pixels.shape[1::-1] * 2)
        bounds[seen[shown, :, 2].min(axis=1) < _NEAR_M] = 0, 0, *pixels.shape[1::-1]
        _fill(weights, bounds.astype(np.int64), triangles[shown], self._artwork, self._shadow, pixels, nearness)
        return Exposure(pixels, nearness)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _light(places: Floats, outward: Floats, glossy: bool) -> tuple[Floats, Floats]:
    """As the game lights a 3D cab by day."""
    to_lamp = _unit(_LAMP - places)
    glint = (outward * _unit(to_lamp - _unit(places))).sum(axis=1).clip(0, 1) ** 24 * glossy
    return 0.68 + 0.3 * (outward * to_lamp).sum(axis=1) + 0.18 * outward[:, 1] + 0.35 * glint, 46 * glint


@kernel
def _fill(
    weights: Floats,
    bounds: Ints,
    corners: Floats,
    artwork: Bytes,
    shadow: Bytes,
    pixels: Bytes,
    nearness: NDArray[np.float32],
) -> None:
    for index in range(len(weights)):
        w, c = weights[index], corners[index]
        for y in range(bounds[index, 1], bounds[index, 3]):
            start, stop = float(bounds[index, 0]), float(bounds[index, 2] - 1)
            for edge in range(3):
                slope, offset = w[edge, 0], w[edge, 1] * y + w[edge, 2]
                if slope > 0:
                    start = max(start, -offset / slope)
                elif slope < 0:
                    stop = min(stop, -offset / slope)
                elif offset < 0:
                    stop = -1.0
            if stop < start:
                continue
            for x in range(int(start + 0.999), int(stop + 1.001)):
                first = w[0, 0] * x + w[0, 1] * y + w[0, 2]
                second = w[1, 0] * x + w[1, 1] * y + w[1, 2]
                near = first + second + w[2, 0] * x + w[2, 1] * y + w[2, 2]
                if near <= nearness[y, x]:
                    continue
                first, second = first / near, second / near
                third = 1.0 - first - second
                u = min(max(first * c[0, 3] + second * c[1, 3] + third * c[2, 3], 0.0), 0.9999)
                v = min(max(first * c[0, 4] + second * c[1, 4] + third * c[2, 4], 0.0), 0.9999)
                if c[0, 7] == _SHADE:
                    kept = 1.0 - shadow[int(v * len(shadow)), int(u * len(shadow)), 3] / 255.0
                    for band in range(3):
                        pixels[y, x, band] = pixels[y, x, band] * kept
                    continue
                light = first * c[0, 5] + second * c[1, 5] + third * c[2, 5]
                glint = first * c[0, 6] + second * c[1, 6] + third * c[2, 6]
                row, column = int(v * len(artwork)), int(u * len(artwork))
                for band in range(3):
                    pixels[y, x, band] = min(artwork[row, column, band] * light + glint, 255.0)
                pixels[y, x, 3], pixels[y, x, 4], nearness[y, x] = 255, 255 * c[0, 7], near

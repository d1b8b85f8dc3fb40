"""Photographs a 3D cab, without a graphics card, to make the pictures of its 2D twin."""

import numpy as np

from assets.cabs.artwork import SHADOW
from assets.cabs.model import BODY
from assets.mesh import FULL_BRIGHT, GLOSSY, stacked, unit
from assets.raster import LIT, SELF_LIT, SHADE, Film
from runactivity.formats.coordinates import axes_from_angles
from runactivity.formats.shape import Material, Shape
from runactivity.jit import Bytes, Floats, Ints

FOCAL, LEVEL_ROW = 440.0, 298.0  # In the cab's 640 x 480 space: the lens, and the row that it points at.
_LAMP = np.array([-0.5, 0.75, 0.0])
_NEAR_M = 0.05


class Camera:
    def __init__(self, shape: Shape, artwork: Bytes, shadow: Bytes, down_deg: float, right_deg: float) -> None:
        self._shape, self._artwork, self._shadow = shape, artwork.copy(), shadow.copy()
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
                kind = _kind(material)
                light = _light(places, outward, material.lighting == GLOSSY) if kind == LIT else (1, 0)
                pieces.append(stacked(*places.T, *shape.uvs[uvs].T, *light, kind).reshape(-1, 3, 8))
        return np.concatenate(pieces)

    def expose(self, triangles: Floats, box: Ints, scale: float, behind: Film | None = None) -> Film:
        """`box` is the left, top, right and bottom of what to draw, in pixels of which `scale` make a unit."""
        left, top, right, bottom = box.tolist()
        film = Film(right - left, bottom - top)
        if behind:
            film.nearness[:] = behind.nearness[top:bottom, left:right]
        x, y, z = np.moveaxis(triangles[..., :3] @ self._axes.T, -1, 0)
        corners = stacked((320 * z + FOCAL * x) * scale - left * z, (LEVEL_ROW * z - FOCAL * y) * scale - top * z, z)
        values = np.concatenate([np.ones_like(z)[..., None], triangles[..., 3:7]], axis=-1)
        for kind, texture in ((LIT, self._artwork), (SELF_LIT, self._artwork), (SHADE, self._shadow)):
            if (picked := triangles[:, 0, 7] == kind).any():
                film.draw(corners[picked], values[picked], texture, kind)
        return film


def _kind(material: Material) -> int:
    if material.image == SHADOW.image:
        return SHADE
    return SELF_LIT if material.lighting == FULL_BRIGHT else LIT


def _light(places: Floats, outward: Floats, glossy: bool) -> tuple[Floats, Floats]:
    """As the game lights a 3D cab by day."""
    to_lamp = unit(_LAMP - places)
    glint = (outward * unit(to_lamp - unit(places))).sum(axis=1).clip(0, 1) ** 24 * glossy
    return 0.68 + 0.3 * (outward * to_lamp).sum(axis=1) + 0.18 * outward[:, 1] + 0.35 * glint, 46 * glint

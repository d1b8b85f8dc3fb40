"""A 3D cab. It has a camera of its own, so that nothing outside can show through its walls."""

import math
from pathlib import Path

import numpy as np
import panda3d.core as p3d

from runactivity.content.cabs import Cab
from runactivity.formats.problems import Problems
from runactivity.formats.shape import Shape, read_shape
from runactivity.jit import Floats
from runactivity.viewer.cab.footplate import Footplate
from runactivity.viewer.cab.hand import Grip, Pixel, drag_direction
from runactivity.viewer.cab.indications import refresh
from runactivity.viewer.cab.pictures import Lighting
from runactivity.viewer.cab.solid_mesh import SolidMesh
from runactivity.viewer.cab.solid_parts import SolidParts
from runactivity.viewer.cameras import View
from runactivity.viewer.uniforms import shared_rows

NEAR_M, FAR_M = 0.06, 120.0
_SHORTEST_DRAG = 0.2  # Of the window's height.
_LEAST_REACH_M = 0.018


class SolidCab:
    def __init__(self, cab: Cab, path: Path, problems: Problems) -> None:
        """Raises UnusableFile if the shape cannot be read."""
        shape = read_shape(path, problems)
        self.cab, self.view, self._parts = cab, 0, SolidParts(shape, cab, problems)
        mesh, sheet = SolidMesh(shape, path, problems), self._parts.sheet.texture()
        self.node, self.textures = mesh.node, [*mesh.textures, sheet]
        self._parts.attach(self.node).set_texture(sheet)
        self._sight_rows = shared_rows(self.node, "sight", 5)
        self._handles = {node: self._handle(shape, node) for node in self._parts.worked}
        self._size, self._lighting = (1, 1), -1

    def _handle(self, shape: Shape, node: int) -> tuple[Floats, float]:
        """The middle of a control, in its own frame, and its reach. A lever is held by its far end."""
        rows, points = self._parts.poses, [np.array([[0.0, 0.0, 0.0, 1.0]])]
        for primitive in shape.primitives:
            if (member := shape.materials[primitive.material].matrix) in self._parts.families[node]:
                own = shape.points[shape.vertices[primitive.triangles.ravel(), 0]]
                points.append(np.column_stack([own, np.ones(len(own))]) @ rows[member] @ np.linalg.pinv(rows[node]))
        cloud = np.concatenate(points)
        away_m = np.linalg.norm(cloud[:, :3], axis=1)
        far = cloud[away_m >= 0.6 * away_m.max()]
        low, high = far.min(axis=0), far.max(axis=0)
        return (low + high) / 2, max(float(np.linalg.norm(high - low)) / 2, _LEAST_REACH_M)

    def look(self, view: View, vehicle: Floats, size: tuple[int, int], to_sun: Floats) -> None:
        """`vehicle` is its three axes and its place in the world."""
        # This runs for every frame, and on three numbers plain arithmetic is quicker than numpy.
        eye, forward, up, sun = (
            np.array([view.eye - vehicle[3], view.forward, view.up, to_sun]) @ vehicle[:3].T
        ).tolist()
        right = _unit(_cross(up, forward))
        zoom, self._size = 1 / math.tan(math.radians(view.field_of_view_deg) / 2), size
        eye = [at - shift for at, shift in zip(eye, self.cab.shift_m, strict=True)]
        self._sight_rows[:] = (
            (*right, zoom * size[1] / size[0]),
            (*_cross(forward, right), zoom),
            (*forward, (FAR_M + NEAR_M) / (FAR_M - NEAR_M)),
            (*eye, -2 * FAR_M * NEAR_M / (FAR_M - NEAR_M)),
            (*sun, 0),
        )
        if self.cab.turned:
            self._sight_rows[:, :3:2] *= -1

    def light(self, lighting: Lighting) -> None:
        if lighting != self._lighting:
            self._lighting = lighting
            self.node.set_shader_inputs(lighting=int(lighting), seat=p3d.LVecBase3(*self.cab.viewpoints[0].eye_m))

    def indicate(self, now: Footplate) -> None:
        if refresh(self._parts.instruments, now):
            self._parts.sprites.buffer.send()

    def grips(self) -> list[Grip]:
        return [self._grip(node) for node in self._handles if self._seen(node)[2] > NEAR_M]

    def grip_at(self, at: Pixel) -> Grip | None:
        misses = {}
        for node, (_, reach_m) in self._handles.items():
            x, y, ahead_m = self._seen(node)
            if ahead_m > NEAR_M:
                misses[node] = math.dist((x, y), at) / (reach_m / ahead_m * self._sight_rows[1, 3] * self._size[1] / 2)
        nearest = min(misses, key=misses.__getitem__, default=None)
        return self._grip(nearest) if nearest is not None and misses[nearest] < 1.15 else None

    def _seen(self, node: int, pose: Floats | None = None) -> tuple[float, float, float]:
        """Where in the window a control's handle is, and how far ahead of the eye."""
        point = self._handles[node][0] @ (self._parts.poses[node] if pose is None else pose)
        rows, (width, height) = self._sight_rows, self._size
        x, y, ahead_m = (rows[:3, :3] @ (point[:3] - rows[3, :3])).tolist()
        scale = float(rows[1, 3]) * height / 2 / max(ahead_m, 1e-6)
        return width / 2 + x * scale, height / 2 - y * scale, ahead_m

    def _grip(self, node: int) -> Grip:
        """It is dragged the way that it is seen to move or, if it hardly does, the way that the .cvf says."""
        control, poses = self._parts.worked[node]
        first, last = (self._seen(node, self._parts.in_cab(node, pose)) for pose in (poses[0], poses[-1]))
        length, shortest = math.dist(first[:2], last[:2]), _SHORTEST_DRAG * self._size[1]
        across, down = drag_direction(control)
        if shortest / 20 < length < 50 * shortest:
            across, down = (last[0] - first[0]) / length, (last[1] - first[1]) / length
        length = min(max(length, shortest), 4 * shortest)
        return Grip(control, self._seen(node)[:2], (across * length, down * length))


def _cross(a: list[float], b: list[float]) -> list[float]:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def _unit(vector: list[float]) -> list[float]:
    length = math.hypot(*vector) or 1.0
    return [part / length for part in vector]

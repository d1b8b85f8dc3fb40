"""Flat places in a cab, and the rounded solids, pictures and windows that are built on them."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from assets.cabs.artwork import SHADOW
from assets.mesh import Paint, Part, fans, sheet_normals, stacked, unit
from runactivity.formats.coordinates import axes_from_angles
from runactivity.jit import Floats

_CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])


@cache
def _quadrants(steps: int) -> Floats:
    turns = (np.arange(4)[:, None] + np.linspace(0, 1, steps)) * np.pi / 2
    return stacked(np.cos(turns), np.sin(turns))


def _outline(width: float, height: float, radius: float, steps: int = 4) -> Floats:
    """A closed rectangle with round corners, anticlockwise about the origin."""
    radius = max(min(radius, width / 2 - 1e-4, height / 2 - 1e-4), 0.0)
    middles = _CORNERS[:, None] * (np.array([width, height]) / 2 - radius)
    points = (middles + radius * _quadrants(steps)).reshape(-1, 2)
    return np.concatenate([points, points[:1]])


@dataclass(frozen=True)
class Plate:
    """x runs right and y up as it is seen from the front, and a lift is toward the viewer."""

    part: Part
    origin: Floats
    axes: Floats  # Right, up and away.

    @classmethod
    def at(cls, part: Part, origin: ArrayLike, lean_deg: float = 0.0, turn_deg: float = 0.0) -> "Plate":
        """It is seen square on by someone who looks down by `lean_deg`, and to the right by `turn_deg`."""
        return cls(part, np.array(origin, float), axes_from_angles(np.radians([[lean_deg, turn_deg, 0.0]]))[0])

    @property
    def out(self) -> Floats:
        return -self.axes[2]

    def point(self, x: ArrayLike = 0.0, y: ArrayLike = 0.0, lift: ArrayLike = 0.0) -> Floats:
        return self.origin + stacked(x, y, np.negative(lift)) @ self.axes

    def moved(self, x: float = 0.0, y: float = 0.0, lift: float = 0.0) -> "Plate":
        return replace(self, origin=self.point(x, y, lift))

    def on(self, part: Part) -> "Plate":
        return replace(self, part=part)

    def polygon(self, corners: ArrayLike, paint: Paint, lift: float = 0.001) -> None:
        """Convex and anticlockwise. The paint is stretched over its bounds."""
        x, y = np.array(corners, float).T
        uvs = paint.uvs((x - x.min()) / np.ptp(x), (y - y.min()) / np.ptp(y))
        self.part.add(self.point(x, y, lift), np.tile(self.out, (len(x), 1)), uvs, fans(1, len(x)), paint)

    def picture(self, width: float, height: float, paint: Paint, lift: float = 0.001) -> None:
        self.polygon(_CORNERS * np.array([width, height]) / 2, paint, lift)

    def disc(self, radius: float, paint: Paint, lift: float = 0.001) -> None:
        self.polygon(_outline(2 * radius, 2 * radius, radius, 8)[:-1], paint, lift)

    def shadow(self, width: float, height: float, spread: float = 0.02) -> None:
        self.moved(0.2 * spread, -0.4 * spread).picture(width + 2 * spread, height + 2 * spread, SHADOW, 0.0006)

    def turned(self, outline: list[tuple[float, float]], paint: Paint, sides: int = 16) -> None:
        """A smooth solid of rotation, from an outline of (lift, radius) that starts at its foot."""
        lifts, radii = np.array(outline).T[..., None]
        turns = np.linspace(0, 2 * np.pi, sides + 1)
        self._loft(
            self.point(np.maximum(radii, 1e-4) * np.cos(turns), np.maximum(radii, 1e-4) * np.sin(turns), lifts), paint
        )

    def slab(
        self, width: float, height: float, depth: float, paint: Paint, radius: float = 0.015, top: Paint | None = None
    ) -> "Plate":
        """A block with round corners and a soft edge. Returns its top."""
        bevel = min(0.4 * depth, 0.6 * radius, 0.25 * min(width, height))
        steps = ((0, 0), (0, depth - bevel), (0.3 * bevel, depth - 0.3 * bevel), (bevel, depth))
        rings = [
            (_outline(width - 2 * inset, height - 2 * inset, radius - inset, 4 if radius < 0.1 else 10), lift)
            for inset, lift in steps
        ]
        self._loft(np.array([self.point(ring[:, 0], ring[:, 1], lift) for ring, lift in rings]), paint)
        self.polygon(rings[-1][0][:-1], top or paint, depth)
        return self.moved(lift=depth)

    def wall(
        self, width: float, height: float, paint: Paint, window: tuple[float, ...], frame: Paint, seal: Paint
    ) -> None:
        """`window` is the left, bottom, right and top of an opening, and the radius of its corners."""
        left, bottom, right, top, radius = window
        middle = np.array([left + right, bottom + top]) / 2

        def ring(wider: float) -> Floats:
            return _outline(right - left + 2 * wider, top - bottom + 2 * wider, radius + wider, 7) + middle

        x, y = np.moveaxis(np.array([_outline(width, height, 0, 7), ring(0.05)]), -1, 0)
        flat = self.point(x, y)
        self.part.sheet(
            flat, paint.uvs(x / width + 0.5, y / height + 0.5), paint, np.broadcast_to(self.out, flat.shape)
        )
        for steps, finish in (
            (((0.055, 0), (0.048, 0.012), (0.034, 0.012), (0.02, -0.035)), frame),
            (((0.021, -0.035), (0.016, -0.022), (0.004, -0.024), (0, -0.045)), seal),
        ):
            self._loft(np.array([self.moved(lift=lift).point(*ring(wider).T) for wider, lift in steps]), finish)

    def _loft(self, rings: Floats, paint: Paint) -> None:
        """Closed anticlockwise rings, each above or within the one before."""
        normals = sheet_normals(np.concatenate([rings[:, -2:-1], rings, rings[:, 1:2]], axis=1))[:, 1:-1]
        self.part.sheet(rings, paint.uvs(np.full(rings.shape[:2], 0.5), 0.5), paint, normals)


def pipe(part: Part, points: ArrayLike, radius: float, paint: Paint) -> None:
    """A tube whose corners are rounded off."""
    path = np.array(points, float)
    for _ in range(2):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], axis=1).reshape(-1, 3)
        path = np.vstack([path[:1], cuts[1:-1], path[-1:]])
    along = np.gradient(path, axis=0)
    across = np.cross(along, (0.31, 0.57, 0.76))
    sides = unit(across), unit(np.cross(across, along))
    turns = np.linspace(0, 2 * np.pi, 9)[:, None]
    outward = np.cos(turns) * sides[0][:, None] + np.sin(turns) * sides[1][:, None]
    part.sheet(path[:, None] + radius * outward, paint.uvs(np.full(outward.shape[:2], 0.5), 0.5), paint, outward)

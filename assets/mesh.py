"""Building shapes from boxes, tubes and sheets, in MSTS's frame: x right, y up, z forward."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from runactivity.formats.shape import Level, Material, Primitive, Shape
from runactivity.formats.shape_animation import Animation, Keys
from runactivity.formats.texture import Texture
from runactivity.jit import Floats, Ints

PALETTE = "palette.ace"
_PALETTE_SIDE, _PALETTE_LEVELS = 256, 40
LIT, FULL_BRIGHT, FOLIAGE, GLOSSY = -5, -8, -9, -6
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
_UNLIKE = np.array([1.0, np.pi * 1e3, np.e * 1e-3])  # Weights under which different rows have different sums.
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


@dataclass(frozen=True)
class Paint:
    """A rectangle of an image. It is stretched over each face or, given `repeat_m`, tiled."""

    image: str
    box: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)  # Left, top, right, bottom.
    repeat_m: tuple[float, float] | None = None
    lighting: int = LIT
    cut_out: bool = False

    def uvs(self, across: ArrayLike, up: ArrayLike) -> Floats:
        """From shares of the rectangle's width and height."""
        left, top, right, bottom = self.box
        return stacked(left + np.asarray(across) * (right - left), bottom + np.asarray(up) * (top - bottom))


def stacked(*columns: ArrayLike) -> Floats:
    """Broadcast, and joined along a new last axis. `np.stack` takes five times as long over a few points."""
    rows = np.empty((*np.broadcast(*columns).shape, len(columns)))
    for index, column in enumerate(columns):
        rows[..., index] = column
    return rows


def colour(rgb: int, lighting: int = LIT) -> Paint:
    """A plain colour: one texel of an image that holds them all."""
    red, green, blue = (round((rgb >> shift & 255) / 255 * (_PALETTE_LEVELS - 1)) for shift in (16, 8, 0))
    row, column = divmod((red * _PALETTE_LEVELS + green) * _PALETTE_LEVELS + blue, _PALETTE_SIDE)
    u, v = (column + 0.5) / _PALETTE_SIDE, (row + 0.5) / _PALETTE_SIDE
    return Paint(PALETTE, (u, v, u, v), lighting=lighting)


def palette_texture() -> Texture:
    rgba = np.full((_PALETTE_SIDE**2, 4), 255, np.uint8)
    levels = np.linspace(0, 255, _PALETTE_LEVELS).round()
    rgba[: _PALETTE_LEVELS**3, :3] = stacked(levels[:, None, None], levels[:, None], levels).reshape(-1, 3)
    return Texture(rgba.reshape(_PALETTE_SIDE, _PALETTE_SIDE, 4), 0)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)


def _cross(a: Floats, b: Floats) -> Floats:
    return a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)


def sheet_normals(points: Floats) -> Floats:
    """Of a grid that is seen from the front with its columns running right and its rows running up."""
    return unit(_cross(np.gradient(points, axis=0), np.gradient(points, axis=1)))


@cache
def _grid_triangles(grids: int, rows: int, columns: int) -> Ints:
    corners = np.arange(grids * rows * columns).reshape(grids, rows, columns)[:, :-1, :-1].reshape(-1, 1)
    return (corners + np.array([0, columns, columns + 1, 0, columns + 1, 1])).reshape(-1, 3)


@cache
def fans(count: int, corners: int) -> Ints:
    """The triangles of so many convex faces, whose corners are listed one face after another."""
    fan = np.array([(0, corner + 1, corner) for corner in range(1, corners - 1)])
    return (corners * np.arange(count)[:, None, None] + fan).reshape(-1, 3)


@dataclass
class Part:
    """What moves as one. Points are given in the whole shape's frame, wherever the part's origin is."""

    name: str = "MAIN"
    origin: Floats = field(default_factory=lambda: np.zeros(3))
    parent: int = -1
    keys: Keys | None = None
    faces: dict[Material, list[tuple[Floats, Ints]]] = field(default_factory=dict)

    def add(self, points: Floats, normals: Floats, uvs: Floats, triangles: Ints, paint: Paint) -> None:
        shader = "BlendATexDiff" if paint.cut_out else "TexDiff"
        material = Material(shader, paint.image, lighting=paint.lighting, alpha_test=paint.cut_out)
        vertices = np.concatenate([points - self.origin, normals, uvs], axis=-1).reshape(-1, 8)
        self.faces.setdefault(material, []).append((vertices, triangles))

    def sheet(self, points: Floats, uvs: Floats, paint: Paint, normals: Floats | None = None) -> None:
        """A smooth grid, laid out as for `sheet_normals`."""
        normals = sheet_normals(points) if normals is None else normals
        self.add(points, normals, uvs, _grid_triangles(1, *points.shape[:2]), paint)

    def face(self, corners: ArrayLike, paint: Paint, both_sides: bool = False) -> None:
        """A flat convex face. Seen from the front, it starts at its bottom left and goes right."""
        self._faces(np.array([corners], float), paint, both_sides)

    def _faces(self, points: Floats, paint: Paint, both_sides: bool = False) -> None:
        count, corners = points.shape[:2]
        spokes = points - points[:, :1]
        right = unit(spokes[:, 1])
        normal = unit(_cross(spokes[:, -1], right))
        flat = spokes @ stacked(right, _cross(right, normal))
        flat -= flat.min(axis=1, keepdims=True)
        flat /= paint.repeat_m or flat.max(axis=1, keepdims=True).clip(1e-12)
        normals, uvs = normal[:, None].repeat(corners, axis=1), paint.uvs(flat[..., 0], flat[..., 1])
        self.add(points, normals, uvs, fans(count, corners), paint)
        if both_sides:
            self.add(points, -normals, uvs, fans(count, corners)[:, ::-1], paint)

    def prism(self, bottom: ArrayLike, top: ArrayLike, paint: Paint, cap: Paint | None = None) -> None:
        """The solid between two convex outlines that have the same number of corners."""
        low, high = np.array(bottom, float), np.array(top, float)
        if _cross(low[-1] - low[0], low[1] - low[0]) @ (high - low).sum(axis=0) < 0:
            low, high = low[::-1], high[::-1]
        before = np.arange(-1, len(low) - 1)
        self._faces(np.array([low[before], low, high, high[before]]).swapaxes(0, 1), paint)
        self._faces(np.array([high, low[::-1]]), cap or paint)

    def extrude(
        self,
        outline: Sequence[tuple[float, float]],
        rear_z: float,
        front_z: float,
        paint: Paint,
        cap: Paint | None = None,
    ) -> None:
        """A convex outline of (x, y), drawn out along z."""
        self.prism([(x, y, rear_z) for x, y in outline], [(x, y, front_z) for x, y in outline], paint, cap)

    def box(self, centre: ArrayLike, size: ArrayLike, paint: Paint, top: Paint | None = None) -> None:
        half = np.array(size) / 2
        base = centre + half * np.array([(-1, -1, -1), (1, -1, -1), (1, -1, 1), (-1, -1, 1)])
        self.prism(base, base + np.array([0, 2 * half[1], 0]), paint, top)

    def bar(self, start: ArrayLike, end: ArrayLike, width: float, height: float, paint: Paint) -> None:
        """A straight beam of rectangular section."""
        right, up, _ = _frame(np.subtract(end, start))
        ring = _SQUARE @ np.array([width * right, height * up])
        self.prism(np.add(ring, start), np.add(ring, end), paint)

    def lathe(
        self, start: ArrayLike, axis: ArrayLike, outline: Sequence[tuple[float, float]], paint: Paint, sides: int = 12
    ) -> None:
        """Turns an outline of (distance along the axis, radius). It is smooth round, and sharp along."""
        right, up, along = _frame(np.array(axis, float))
        shares = np.arange(sides + 1) / sides
        turns = 2 * np.pi * shares[::-1, None]
        outward = np.cos(turns) * right + np.sin(turns) * up
        # By band of the outline, then its near and far ring, then the point on the ring.
        reach, radius = np.array([outline[:-1], outline[1:]], float).T[..., None, None]
        points = reach * along + radius * outward + np.asarray(start)
        normals = unit((reach[:, 1:] - reach[:, :1]) * outward + (radius[:, :1] - radius[:, 1:]) * along)
        uvs = paint.uvs(shares, np.tile([[0.0], [1.0]], (len(points), 1, 1)))
        self.add(points, normals.repeat(2, axis=1), uvs, _grid_triangles(*points.shape[:3]), paint)

    def tube(self, start: ArrayLike, end: ArrayLike, radius: float, paint: Paint, sides: int = 10) -> None:
        axis = np.subtract(end, start)
        length = float(np.linalg.norm(axis))
        self.lathe(start, axis, [(0, 0), (0, radius), (length, radius), (length, 0)], paint, sides)


def _frame(direction: Floats) -> tuple[Floats, Floats, Floats]:
    along = unit(direction.astype(float))
    right = unit(_cross(np.array([0.0, 1.0, 0.0]), along)) if abs(along[1]) < 0.999 else np.array([1.0, 0.0, 0.0])
    return right, _cross(along, right), along


class Mesh(Part):
    """A shape's fixed part, which also keeps the list of those that move."""

    def __init__(self, visible_m: float = 2000.0) -> None:
        super().__init__()
        self.parts: list[Part] = [self]
        self.visible_m = visible_m

    def part(self, name: str, origin: ArrayLike, parent: Part | None = None) -> Part:
        index = next((index for index, part in enumerate(self.parts) if part is parent), 0)
        self.parts.append(Part(name, np.array(origin, float), index))
        return self.parts[-1]

    def footprint(self) -> Floats:
        """The least and the greatest (x, z) of its fixed part."""
        plan = np.concatenate([vertices[:, [0, 2]] for pieces in self.faces.values() for vertices, _ in pieces])
        return np.array([plan.min(axis=0), plan.max(axis=0)])

    def shape(self, raised_m: float = 0.0) -> Shape:
        materials: list[Material] = []
        tables, primitives, count = [], [], 0
        for index, part in enumerate(self.parts):
            for material, pieces in part.faces.items():
                triangles = []
                for vertices, corners in pieces:
                    triangles.append(corners + count)
                    count += len(vertices)
                tables.append(np.concatenate([vertices for vertices, _ in pieces]))
                tables[-1][:, 1] += raised_m * (index == 0)
                primitives.append(Primitive(0, 0, len(materials), np.concatenate(triangles)))
                materials.append(replace(material, matrix=index))
        table = np.concatenate(tables)
        (points, point_rows), (normals, normal_rows), (uvs, uv_rows) = (
            _distinct(table[:, columns].round(digits))
            for columns, digits in ((slice(3), 4), (slice(3, 6), 3), (slice(6, 8), 6))
        )
        return Shape(
            points,
            normals,
            uvs,
            np.stack([point_rows, normal_rows, uv_rows], axis=1),
            self._matrices(raised_m),
            [part.name for part in self.parts],
            [part.parent for part in self.parts],
            materials,
            [Level(0, self.visible_m, count)],
            primitives,
            self._animation(raised_m),
        )

    def _matrices(self, raised_m: float) -> Floats:
        matrices = np.tile(np.eye(4, 3), (len(self.parts), 1, 1))
        for matrix, part in zip(matrices[1:], self.parts[1:], strict=True):
            matrix[3] = part.origin - self.parts[part.parent].origin + (0, raised_m * (part.parent == 0), 0)
        return matrices

    def _animation(self, raised_m: float) -> Animation | None:
        nodes = {
            index: Keys(part.keys.rotations, part.keys.positions + np.array([0, 0, raised_m * (part.parent == 0), 0]))
            for index, part in enumerate(self.parts)
            if part.keys
        }
        lasts = [int(rows[-1, 0]) for keys in nodes.values() for rows in (keys.rotations, keys.positions) if len(rows)]
        return Animation(max(lasts, default=0), 60.0, nodes) if nodes else None


def _distinct(rows: Floats) -> tuple[Floats, Ints]:
    _, firsts, inverse = np.unique(np.einsum("ij,j", rows, _UNLIKE[: rows.shape[1]]), True, True)
    return rows[firsts], inverse

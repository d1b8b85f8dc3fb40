"""Building shapes from boxes, tubes and sheets, in MSTS's frame: x right, y up, z forward."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike

from runactivity.formats.shape import Level, Material, Primitive, Shape
from runactivity.formats.shape_animation import Animation, Keys
from runactivity.formats.texture import Texture
from runactivity.jit import Floats, Ints

PALETTE = "palette.ace"
_PALETTE_SIDE, _PALETTE_LEVELS = 256, 40
LIT, FULL_BRIGHT, FOLIAGE, GLOSSY = -5, -8, -9, -6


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
        u, v = left + np.asarray(across) * (right - left), bottom + np.asarray(up) * (top - bottom)
        return np.stack(np.broadcast_arrays(u, v), axis=-1)


def colour(rgb: int, lighting: int = LIT) -> Paint:
    """A plain colour: one texel of an image that holds them all."""
    red, green, blue = (round((rgb >> shift & 255) / 255 * (_PALETTE_LEVELS - 1)) for shift in (16, 8, 0))
    row, column = divmod((red * _PALETTE_LEVELS + green) * _PALETTE_LEVELS + blue, _PALETTE_SIDE)
    u, v = (column + 0.5) / _PALETTE_SIDE, (row + 0.5) / _PALETTE_SIDE
    return Paint(PALETTE, (u, v, u, v), lighting=lighting)


def palette_texture() -> Texture:
    rgba = np.full((_PALETTE_SIDE**2, 4), 255, np.uint8)
    rgba[: _PALETTE_LEVELS**3, :3] = list(product(np.linspace(0, 255, _PALETTE_LEVELS).round(), repeat=3))
    return Texture(rgba.reshape(_PALETTE_SIDE, _PALETTE_SIDE, 4), 0)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12)


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def sheet_normals(points: Floats) -> Floats:
    """Of a grid that is seen from the front with its columns running right and its rows running up."""
    return _unit(_cross(np.gradient(points, axis=0), np.gradient(points, axis=1)))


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
        rows, columns = points.shape[:2]
        corners = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
        triangles = (corners + np.array([0, columns, columns + 1, 0, columns + 1, 1])).reshape(-1, 3)
        self.add(points, sheet_normals(points) if normals is None else normals, uvs, triangles, paint)

    def face(self, corners: ArrayLike, paint: Paint, both_sides: bool = False) -> None:
        """A flat convex face. Seen from the front, it starts at its bottom left and goes right."""
        points = np.array(corners, float)
        right = _unit(points[1] - points[0])
        normal = _unit(_cross(points[-1] - points[0], right))
        across, up = ((points - points[0]) @ axis for axis in (right, _cross(right, normal)))
        width, height = paint.repeat_m or (np.ptp(across) or 1.0, np.ptp(up) or 1.0)
        uvs = paint.uvs((across - across.min()) / width, (up - up.min()) / height)
        fan = np.array([(0, corner + 1, corner) for corner in range(1, len(points) - 1)])
        self.add(points, np.tile(normal, (len(points), 1)), uvs, fan, paint)
        if both_sides:
            self.add(points, np.tile(-normal, (len(points), 1)), uvs, fan[:, ::-1], paint)

    def prism(self, bottom: ArrayLike, top: ArrayLike, paint: Paint, cap: Paint | None = None) -> None:
        """The solid between two convex outlines that have the same number of corners."""
        low, high = np.array(bottom, float), np.array(top, float)
        if _cross(low[-1] - low[0], low[1] - low[0]) @ (high.mean(axis=0) - low.mean(axis=0)) < 0:
            low, high = low[::-1], high[::-1]
        for corner in range(len(low)):
            self.face([low[corner - 1], low[corner], high[corner], high[corner - 1]], paint)
        self.face(high, cap or paint)
        self.face(low[::-1], cap or paint)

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
        ring = np.array([x * width / 2 * right + y * height / 2 * up for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))])
        self.prism(np.add(ring, start), np.add(ring, end), paint)

    def lathe(
        self, start: ArrayLike, axis: ArrayLike, outline: Sequence[tuple[float, float]], paint: Paint, sides: int = 12
    ) -> None:
        """Turns an outline of (distance along the axis, radius). It is smooth round, and sharp along."""
        right, up, along = _frame(np.array(axis, float))
        turn = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
        outward = np.cos(turn) * right + np.sin(turn) * up
        for (near, near_radius), (far, far_radius) in pairwise(outline):
            rings = np.array([near * along + near_radius * outward, far * along + far_radius * outward]) + np.asarray(
                start
            )
            normals = _unit((far - near) * outward + (near_radius - far_radius) * along)
            uvs = paint.uvs(turn.T / (2 * np.pi), np.array([[0.0], [1.0]]))
            self.sheet(rings[:, ::-1], uvs, paint, np.array([normals, normals])[:, ::-1])

    def tube(self, start: ArrayLike, end: ArrayLike, radius: float, paint: Paint, sides: int = 10) -> None:
        axis = np.subtract(end, start)
        length = float(np.linalg.norm(axis))
        self.lathe(start, axis, [(0, 0), (0, radius), (length, radius), (length, 0)], paint, sides)


def _frame(direction: Floats) -> tuple[Floats, Floats, Floats]:
    along = _unit(direction.astype(float))
    right = _unit(_cross(np.array([0.0, 1.0, 0.0]), along)) if abs(along[1]) < 0.999 else np.array([1.0, 0.0, 0.0])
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
        lift = np.array([0.0, raised_m, 0.0])
        matrices = np.tile(np.eye(4, 3), (len(self.parts), 1, 1))
        materials: list[Material] = []
        tables, primitives, nodes, count = [], [], {}, 0
        for index, part in enumerate(self.parts):
            if index:
                matrices[index, 3] = part.origin - self.parts[part.parent].origin + lift * (part.parent == 0)
            if part.keys:
                moves = part.keys.positions + np.append(0, lift * (part.parent == 0))
                nodes[index] = Keys(part.keys.rotations, moves)
            for material, pieces in part.faces.items():
                triangles = []
                for vertices, corners in pieces:
                    tables.append(vertices + np.append(lift * (index == 0), np.zeros(5)))
                    triangles.append(corners + count)
                    count += len(vertices)
                primitives.append(Primitive(0, 0, len(materials), np.concatenate(triangles)))
                materials.append(replace(material, matrix=index))
        table = np.concatenate(tables)
        (points, point_rows), (normals, normal_rows), (uvs, uv_rows) = (
            _distinct(table[:, columns].round(digits))
            for columns, digits in ((slice(3), 4), (slice(3, 6), 3), (slice(6, 8), 6))
        )
        frames = max(
            (int(rows[-1, 0]) for keys in nodes.values() for rows in (keys.rotations, keys.positions) if len(rows)),
            default=0,
        )
        return Shape(
            points,
            normals,
            uvs,
            np.stack([point_rows, normal_rows, uv_rows], axis=1),
            matrices,
            [part.name for part in self.parts],
            [part.parent for part in self.parts],
            materials,
            [Level(0, self.visible_m, count)],
            primitives,
            Animation(frames, 60.0, nodes) if nodes else None,
        )


def _distinct(rows: Floats) -> tuple[Floats, Ints]:
    _, firsts, inverse = np.unique(rows @ np.array([1.0, np.pi * 1e3, np.e * 1e-3])[: rows.shape[1]], True, True)
    return rows[firsts], inverse

"""Road vehicles. Each faces +z and stands to the left of its origin, since a road here is one line for both lanes."""

from collections.abc import Callable
from functools import partial

from assets.mesh import FULL_BRIGHT, GLOSSY, Mesh, Paint, colour

_GLASS, _TYRE = colour(0x22303A, GLOSSY), colour(0x1A1A1A)
_LAMP = (-0.17, -0.08), (0.17, -0.08), (0.17, 0.06), (-0.17, 0.06)


def _in_its_lane() -> Mesh:
    mesh = Mesh(700.0)
    mesh.origin[0] = 1.3
    return mesh


def _body(mesh: Mesh, outline: list[tuple[float, float]], half_m: float, paint: Paint) -> None:
    """From a side view, as (z, y)."""
    left, right = ([(x, y, z) for z, y in outline] for x in (-half_m, half_m))
    mesh.prism(left, right, paint)


def _running_gear(mesh: Mesh, half_m: float, end_m: float, radius_m: float) -> Mesh:
    for way in (-1, 1):
        axle_m = way * (end_m - 2.6 * radius_m)
        mesh.tube((-half_m - 0.02, radius_m, axle_m), (half_m + 0.02, radius_m, axle_m), radius_m, _TYRE, 8)
        for x in (-half_m + 0.25, half_m - 0.25):
            lamp = [(x - way * dx, 2 * radius_m + dy, way * (end_m + 0.01)) for dx, dy in _LAMP]
            mesh.face(lamp, colour(0xF4EED8 if way > 0 else 0xB01818, FULL_BRIGHT))
    return mesh


def car(paint: int, tail_m: float) -> Mesh:
    """`tail_m` is the length of its boot."""
    mesh, body, rear = _in_its_lane(), colour(paint, GLOSSY), tail_m - 2.05
    _body(mesh, [(-2.1, 0.25), (2.1, 0.25), (2.1, 0.74), (1.0, 0.9), (-2.1, 0.9)], 0.86, body)
    _body(mesh, [(rear, 0.9), (1.0, 0.9), (0.35, 1.38), (rear + 0.45, 1.38)], 0.78, _GLASS)
    _body(mesh, [(rear + 0.42, 1.38), (0.38, 1.38), (0.25, 1.44), (rear + 0.55, 1.44)], 0.79, body)
    return _running_gear(mesh, 0.86, 2.1, 0.31)


def lorry(cab: int, load: int) -> Mesh:
    mesh = _in_its_lane()
    _body(mesh, [(1.8, 0.5), (3.5, 0.5), (3.5, 1.6), (1.8, 1.6)], 1.1, colour(cab, GLOSSY))
    _body(mesh, [(1.8, 1.6), (3.5, 1.6), (3.25, 2.35), (1.8, 2.35)], 1.05, _GLASS)
    mesh.box((0, 2.4, 2.52), (2.14, 0.12, 1.5), colour(cab))
    mesh.box((0, 1.9, -0.9), (2.3, 2.3, 5.2), colour(load))
    return _running_gear(mesh, 1.1, 3.5, 0.45)


# Each with the room that it takes in a queue.
CARS: dict[str, tuple[Callable[[], Mesh], float]] = {
    **{
        f"car_{paint:06x}": (partial(car, paint, tail_m), 6.5)
        for paint, tail_m in (
            (0xB02820, 0),
            (0x28508C, 0.7),
            (0xD8D8D4, 0),
            (0x30343A, 0.7),
            (0x9AA0A6, 0.6),
            (0x3A6A48, 0),
        )
    },
    "lorry": (partial(lorry, 0xD8A020, 0xD8D8D0), 10.0),
}

"""Buildings. Each faces +z, and has footings that reach below its origin to meet sloping ground."""

from collections.abc import Callable
from functools import partial

import numpy as np

from assets.mesh import FULL_BRIGHT, Mesh, Paint, colour
from assets.route.materials import ASHLAR, BAY_M, BRICKWORK, FACADES, SHEETING, SLATES, STOREY_M, TILES

FOOTINGS_M = 2.5
DARK, WHITE = colour(0x2A2C30), colour(0xE6E4DC)
_DOORS = (0x27456B, 0x7A2420, 0x2C5238, 0x30302E)


def block(
    mesh: Mesh, size: tuple[float, float, float], wall: Paint, x: float = 0.0, z: float = 0.0, top: Paint = SHEETING
) -> None:
    width, height, depth = size
    mesh.box((x, height / 2, z), size, wall, top)
    mesh.box((x, -FOOTINGS_M / 2 + 0.1, z), (width + 0.1, FOOTINGS_M + 0.2, depth + 0.1), ASHLAR)


def gable(
    mesh: Mesh,
    size: tuple[float, float, float],
    rise: float,
    roof: Paint,
    wall: Paint,
    x: float = 0.0,
    z: float = 0.0,
    hip: float = 0.0,
) -> None:
    """The ridge runs along x. With `hip`, the ends slope back by that much."""
    half, eaves, reach = size[0] / 2, size[1], size[2] / 2
    for way in (1, -1):
        turn, at = np.array([way, 1, way]), np.array([x, eaves, z])
        low, edge = -0.35 * rise / reach * (not hip), reach + 0.35
        slope = [
            (half + 0.3, low, edge),
            (-half - 0.3, low, edge),
            (-half - 0.3 + hip, rise, 0),
            (half + 0.3 - hip, rise, 0),
        ]
        mesh.face(np.array(slope) * turn + at, roof, both_sides=True)
        end = (
            [(half + 0.3, 0, -edge), (half + 0.3, 0, edge), (half + 0.3 - hip, rise, 0)]
            if hip
            else [(half, 0, -reach), (half, 0, reach), (half, rise, 0)]
        )
        mesh.face(np.array(end) * turn + at, roof if hip else wall)


def _plain(wall: str) -> Paint:
    return {"red_brick": BRICKWORK, "white_render": WHITE, "rose_render": colour(0xD4A890)}.get(wall, ASHLAR)


def house(wall: str, bays: int, storeys: int, roof: Paint, hipped: bool = False) -> Mesh:
    """With more than four bays it is a terrace."""
    mesh, size = Mesh(), (bays * BAY_M, storeys * STOREY_M, 9.0 if storeys > 1 else 6.0)
    rise = size[2] * 0.38
    block(mesh, size, FACADES[wall])
    gable(mesh, size, rise, roof, _plain(wall), hip=3.8 * hipped)
    for number, x in enumerate(
        np.arange(-size[0] / 2 + 1.5 * BAY_M, size[0] / 2 - 1, 2 * BAY_M if bays > 4 else 99).tolist()
    ):
        mesh.box((x, 1.3, size[2] / 2), (1.5, 2.6, 0.16), WHITE)
        mesh.box(
            (x, 1.15, size[2] / 2 + 0.05), (1.0, 2.1, 0.16), colour(_DOORS[(number + bays + len(wall)) % len(_DOORS)])
        )
        mesh.box((x + 1.2 * (not hipped), size[1] + rise + 0.2, 0), (0.7, 1.7, 1.0), BRICKWORK, DARK)
    return mesh


def tower_block(wall: str, bays: int, storeys: int, depth_bays: int) -> Mesh:
    mesh, size = Mesh(), (bays * BAY_M, storeys * STOREY_M, depth_bays * BAY_M)
    block(mesh, size, FACADES[wall])
    mesh.box((0, size[1] + 0.25, 0), (size[0] + 0.5, 0.5, size[2] + 0.5), colour(0x9A9890), SHEETING)
    mesh.box((size[0] / 6, size[1] + 1.6, 0), (5.0, 2.4, 4.0), colour(0x84868A), SHEETING)
    mesh.box((0, 2.9, size[2] / 2 + 0.8), (5.0, 0.25, 1.6), DARK)
    return mesh


def factory() -> Mesh:
    mesh = Mesh()
    block(mesh, (33.0, 9.0, 18.0), FACADES["red_brick"])
    for z in (-6.0, 0.0, 6.0):
        gable(mesh, (33.0, 9.0, 6.0), 2.2, SLATES, BRICKWORK, z=z)
    mesh.lathe((13.0, 8.0, -5.0), (0, 1, 0), [(0, 1.5), (24, 0.95), (24.2, 1.2), (25, 1.2), (25, 0)], colour(0x7E4434))
    return mesh


def barn() -> Mesh:
    mesh, size = Mesh(), (20.0, 5.0, 11.0)
    block(mesh, size, colour(0x5E4C3C))
    gable(mesh, size, 3.2, SHEETING, colour(0x5E4C3C))
    mesh.box((0, 2.0, 5.5), (4.5, 4.0, 0.2), DARK)
    mesh.lathe((13.0, -FOOTINGS_M, 0), (0, 1, 0), [(0, 2.2), (12, 2.2), (13.5, 0)], colour(0xA4A8AA))
    return mesh


def church() -> Mesh:
    mesh, nave = Mesh(), (22.0, 8.0, 10.0)
    block(mesh, nave, ASHLAR, x=3.0)
    gable(mesh, nave, 5.5, SLATES, ASHLAR, x=3.0)
    block(mesh, (6.5, 20.0, 6.5), ASHLAR, x=-11.0)
    mesh.lathe((-11.0, 20.0, 0), (0, 1, 0), [(0, 3.3), (17, 0)], colour(0x4E5660), 8)
    for way in (-1, 1):
        for x, low, high, z in [*((x, 2.5, 6.5, 5.02) for x in (-4.0, 0.5, 5.0, 9.5)), (-11.0, 15.0, 18.3, 3.27)]:
            lancet = [(x + 0.7, low), (x - 0.7, low), (x - 0.7, high - 0.9), (x, high), (x + 0.7, high - 0.9)]
            mesh.face([(across, y, way * z) for across, y in lancet], DARK, both_sides=True)
    return mesh


def station_house(wall: str, bays: int, storeys: int) -> Mesh:
    mesh = house(wall, bays, storeys, SLATES, hipped=storeys > 1)
    depth = 4.5 if storeys > 1 else 3.0
    mesh.box((0, 3.0, depth + 0.9), (bays * BAY_M - 2, 0.15, 1.8), colour(0x24553A), SHEETING)
    return mesh


def terminus() -> Mesh:
    mesh, size = Mesh(), (60.0, 12.0, 15.0)
    block(mesh, size, FACADES["yellow_brick"])
    gable(mesh, size, 4.5, SLATES, ASHLAR, hip=6.0)
    block(mesh, (8.0, 29.0, 8.0), ASHLAR, z=4.5)
    gable(mesh, (8.0, 29.0, 8.0), 6.0, SLATES, ASHLAR, z=4.5, hip=4.2)
    for way in (-1, 1):
        face = np.array([0, 25.0, 4.5 + way * 4.05])
        mesh.lathe(face, (0, 0, way), [(0, 2.2), (0.02, 0)], colour(0xF4EED8, FULL_BRIGHT), 20)
        for hand in ((0.2, 1.8, 0), (-1.1, -0.3, 0)):
            mesh.bar(face, face + np.array(hand), 0.2, 0.2, DARK)
    return mesh


def signal_box() -> Mesh:
    mesh = Mesh()
    block(mesh, (9.0, 3.0, 3.6), BRICKWORK)
    mesh.box((0, 4.3, 0), (9.0, 2.6, 3.6), Paint(FACADES["white_render"].image, repeat_m=(7.2, 10.4)))
    gable(mesh, (9.0, 5.6, 3.6), 1.4, SLATES, WHITE, hip=1.8)
    return mesh


def water_tower() -> Mesh:
    mesh = Mesh()
    block(mesh, (5.0, 6.0, 5.0), BRICKWORK)
    mesh.box((0, 7.2, 0), (6.0, 2.4, 6.0), colour(0x3A4A44), DARK)
    return mesh


def crusher() -> Mesh:
    mesh, steel = Mesh(), colour(0x8C9088)
    block(mesh, (12.0, 16.0, 10.0), SHEETING)
    gable(mesh, (12.0, 16.0, 10.0), 2.5, SHEETING, steel)
    for x in (10.0, 17.0):
        mesh.lathe((x, -FOOTINGS_M, 0), (0, 1, 0), [(0, 3.0), (19, 3.0), (21, 0)], colour(0xB8B6AC), 14)
    mesh.bar((-6.0, 14.0, 0), (-26.0, 8.0, 0), 1.6, 1.4, colour(0xC89A2C))
    mesh.lathe((-27.0, -FOOTINGS_M, 0), (0, 1, 0), [(0, 12.0), (9.5, 0)], colour(0xA09A8E), 16)
    return mesh


def boat(sail: bool) -> Mesh:
    mesh = Mesh(1500.0)
    deck = np.array([(-1.1, 0.6, -3.5), (1.1, 0.6, -3.5), (1.3, 0.6, 0.8), (0, 0.6, 4.2), (-1.3, 0.6, 0.8)])
    mesh.prism(deck * np.array([0.6, -0.6, 0.85]), deck, WHITE if sail else colour(0x27456B), colour(0xB89868))
    mesh.box((0, 1.0, -0.6), (1.5, 0.8 if sail else 1.6, 2.2), WHITE)
    if sail:
        mesh.face([(0, 1.6, 0.7), (0.6, 1.6, -3.2), (0, 10.0, 0.7)], WHITE, both_sides=True)
        mesh.face([(0, 0.9, 4.0), (0.5, 1.2, 1.0), (0, 8.8, 0.8)], colour(0xB8482C), both_sides=True)
    return mesh


BUILDINGS: dict[str, Callable[[], Mesh]] = {
    "house_red": partial(house, "red_brick", 3, 2, TILES),
    "house_white": partial(house, "white_render", 3, 2, SLATES),
    "house_rose": partial(house, "rose_render", 3, 2, TILES, True),
    "villa": partial(house, "yellow_brick", 4, 2, SLATES, True),
    "cottage_stone": partial(house, "stone", 3, 1, SLATES),
    "cottage_white": partial(house, "white_render", 4, 1, TILES),
    "farmhouse": partial(house, "stone", 4, 2, SLATES),
    "terrace_red": partial(house, "red_brick", 9, 2, SLATES),
    "terrace_yellow": partial(house, "yellow_brick", 9, 3, SLATES),
    "tenement_rose": partial(house, "rose_render", 7, 4, TILES),
    "tenement_white": partial(house, "white_render", 7, 5, SLATES, True),
    "flats": partial(tower_block, "concrete", 9, 7, 4),
    "offices": partial(tower_block, "glass", 7, 13, 6),
    "warehouse": partial(tower_block, "red_brick", 10, 5, 5),
    "station_large": partial(station_house, "red_brick", 7, 2),
    "station_small": partial(station_house, "stone", 5, 1),
    "yacht": partial(boat, True),
    "launch": partial(boat, False),
    **{model.__name__: model for model in (factory, barn, church, terminus, signal_box, water_tower, crusher)},
}

"""What the railway itself builds. Each has its origin on a track's line, or between two, and runs along +z."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from assets.mesh import FULL_BRIGHT, Mesh, Paint, colour
from assets.route.buildings import DARK, WHITE, gable
from assets.route.landscape import PORTAL_TOP_M
from assets.route.materials import ASHLAR, BRICKWORK, FACADES, FENCE, PAVING, RAILINGS, SHEETING, SLATES, SOOT, TURF
from runactivity.formats.coordinates import quaternion
from runactivity.formats.shape_animation import Keys

UNIT_M, ARCH_M = 20.0, 24.0
PLATFORM_EDGE_M, PLATFORM_WIDTH_M, PLATFORM_TOP_M = 1.65, 4.0, 1.2
GREEN, GALVANISED, RED = colour(0x24553A), colour(0x8A9094), colour(0xC02820)
_BACK_M = PLATFORM_EDGE_M + PLATFORM_WIDTH_M


def platform(fenced: bool) -> Mesh:
    """To the right of its track, with its origin at the middle of its length."""
    mesh, half = Mesh(1500.0), UNIT_M / 2
    mesh.box((PLATFORM_EDGE_M + 0.1 + 1.95, 0.3, 0), (PLATFORM_WIDTH_M - 0.1, 1.6, UNIT_M), BRICKWORK)
    mesh.box((PLATFORM_EDGE_M + 2.0, PLATFORM_TOP_M - 0.06, 0), (PLATFORM_WIDTH_M, 0.1, UNIT_M), colour(0xBAB8B0))
    corners = [(PLATFORM_EDGE_M, -half), (_BACK_M, -half), (_BACK_M, half), (PLATFORM_EDGE_M, half)]
    mesh.face([(x, PLATFORM_TOP_M, z) for x, z in corners], Paint(PAVING.image, repeat_m=(4.0, 4.0)))
    if fenced:
        _panel(mesh, _BACK_M - 0.05, PLATFORM_TOP_M, RAILINGS)
    return mesh


def platform_ramp(side: int) -> Mesh:
    """It slopes down toward +z, on that side of its track."""
    mesh, outline = Mesh(1000.0), [(-0.3, 0.0), (PLATFORM_TOP_M, 0.0), (0.0, 7.0), (-0.3, 7.0)]
    edge, back = ([(side * x, y, z) for y, z in outline] for x in (PLATFORM_EDGE_M + 0.1, _BACK_M))
    mesh.prism(
        edge,
        back,
        Paint(PAVING.image, (0.25, 0, 1, 1)),
        BRICKWORK,
    )
    return mesh


def _panel(mesh: Mesh, x: float, base: float, paint: Paint) -> None:
    half = UNIT_M / 2
    mesh.face(
        [(x, base, -half), (x, base, half), (x, base + 1.3, half), (x, base + 1.3, -half)], paint, both_sides=True
    )


def fence() -> Mesh:
    mesh = Mesh(500.0)
    _panel(mesh, 0, -0.12, FENCE)
    return mesh


def canopy() -> Mesh:
    mesh = Mesh(1500.0)
    for z in (-7.5, -2.5, 2.5, 7.5):
        mesh.tube((4.3, -0.4, z), (4.3, 4.5, z), 0.08, GREEN, 8)
        mesh.bar((4.3, 3.6, z), (2.9, 4.5, z), 0.06, 0.08, GREEN)
    mesh.box((3.85, 4.58, 0), (3.6, 0.12, UNIT_M), colour(0xD8D2BC), SHEETING)
    for x in (2.07, 5.63):
        mesh.box((x, 4.38, 0), (0.04, 0.4, UNIT_M), colour(0xE4DCC0))
    _bench(mesh, 0.0)
    return mesh


def _bench(mesh: Mesh, z: float) -> None:
    mesh.box((4.85, PLATFORM_TOP_M + 0.44, z), (0.5, 0.06, 2.0), GREEN)
    mesh.box((5.1, PLATFORM_TOP_M + 0.75, z), (0.06, 0.4, 2.0), GREEN)
    for end in (-0.85, 0.85):
        mesh.box((4.9, PLATFORM_TOP_M + 0.22, z + end), (0.45, 0.44, 0.06), DARK)


def platform_lamp() -> Mesh:
    mesh = Mesh(600.0)
    mesh.lathe((5.2, 0, 0), (0, 1, 0), [(-0.4, 0.1), (2.1, 0.1), (2.2, 0.05), (5.0, 0.04)], GREEN, 8)
    mesh.lathe((5.2, 5.0, 0), (0, 1, 0), [(0, 0.1), (0.4, 0.22)], colour(0xF8F0D0, FULL_BRIGHT), 6)
    mesh.lathe((5.2, 5.4, 0), (0, 1, 0), [(0, 0), (0, 0.28), (0.22, 0)], GREEN, 6)
    _bench(mesh, 4.0)
    return mesh


def footbridge() -> Mesh:
    """Over two tracks 4.5 m apart, high enough for the wires, with stairs down onto both platforms."""
    mesh, deck, x = Mesh(), 7.3, 6.7
    mesh.box((0, deck, 0), (2 * x + 1.8, 0.25, 2.0), GREEN, PAVING)
    for z in (-1.0, 1.0):
        reach = x + 0.9 if z < 0 else x - 0.9
        mesh.box((0, deck + 1.35, z), (2 * reach, 0.12, 0.1), GREEN)
        for left in np.arange(-reach, reach - 0.5, 2 * reach / 10).tolist():
            for low, high in ((0, 1.35), (1.35, 0)):
                mesh.bar((left, deck + low, z), (left + reach / 5, deck + high, z), 0.05, 0.07, WHITE)
    for side in (-1, 1):
        for step in range(24):
            mesh.box(
                (side * x, deck - (step + 1) * (deck - PLATFORM_TOP_M) / 25, 1.2 + step * 0.42),
                (1.7, 0.07, 0.42),
                colour(0x74726C),
            )
        for edge in (x - 0.9, x + 0.9):
            for lift, depth, paint in ((-0.1, 0.35, GREEN), (1.1, 0.08, WHITE)):
                mesh.bar(
                    (side * edge, deck + lift, 1.0), (side * edge, PLATFORM_TOP_M + lift, 11.4), 0.08, depth, paint
                )
            for z, top in ((-0.9, deck + 1.35), (0.9, deck + 1.35), (6.2, 5.35), (11.3, 2.35)):
                mesh.bar((side * edge, -0.3, z), (side * edge, top, z), 0.14, 0.14, GREEN)
    return mesh


def train_shed() -> Mesh:
    """One bay of an arched roof over four tracks. The crown is open, where the glass would be."""
    mesh, turns = Mesh(), np.linspace(0, np.pi, 15)
    arch = np.column_stack([-19.0 * np.cos(turns), 7.0 + 10.0 * np.sin(turns), np.zeros(len(turns))])
    for index, (start, end) in enumerate(pairwise(arch)):
        for z in (-10.0, 0.0, 10.0):
            mesh.bar(start + np.array([0, 0, z]), end + np.array([0, 0, z]), 0.3, 0.6, GREEN)
        mesh.box(end, (0.15, 0.2, UNIT_M), GREEN)
        if not 3 < index < 10:
            mesh.face(
                [point + np.array([0, 0.32, z]) for point, z in ((start, 10), (start, -10), (end, -10), (end, 10))],
                SHEETING,
                both_sides=True,
            )
    for side in (-1, 1):
        mesh.box(
            (side * 19.2, 3.3, 0),
            (0.8, 8.0, UNIT_M),
            Paint(FACADES["yellow_brick"].image, repeat_m=(20.0, 32.0)),
            SLATES,
        )
    return mesh


def engine_shed() -> Mesh:
    """Over three roads 5 m apart."""
    mesh, roof = Mesh(), Mesh()
    for side in (-1, 1):
        mesh.box((side * 8.4, 3.3, 0), (0.5, 7.4, 60.0), Paint(FACADES["red_brick"].image, repeat_m=(20.0, 28.0)))
    for z in (-30.0, 30.0):
        mesh.box((0, 6.6, z), (17.3, 0.8, 0.5), BRICKWORK)
    gable(roof, (60.5, 7.0, 17.3), 4.0, SLATES, BRICKWORK)
    for material, pieces in roof.faces.items():  # Turned a quarter, so that its ridge runs along the track.
        turned = [
            (vertices[:, [2, 1, 0, 5, 4, 3, 6, 7]] * np.array([1, 1, -1, 1, 1, -1, 1, 1]), corners)
            for vertices, corners in pieces
        ]
        mesh.faces.setdefault(material, []).extend(turned)
    return mesh


def viaduct_arch() -> Mesh:
    mesh, half, width, radius = Mesh(3000.0), ARCH_M / 2, 5.4, 10.0
    curve = [(radius * np.cos(turn), -12.0 + radius * np.sin(turn)) for turn in np.linspace(0, np.pi, 13)]
    for (z0, y0), (z1, y1) in pairwise(curve):
        mesh.face([(-width, y0, z0), (width, y0, z0), (width, y1, z1), (-width, y1, z1)], BRICKWORK)
        for side in (-1, 1):
            corners = np.array([(side * width, y, z) for y, z in ((0.0, z0), (0.0, z1), (y1, z1), (y0, z0))])[::side]
            mesh.add(
                corners,
                np.tile([side, 0.0, 0.0], (4, 1)),
                corners[:, [2, 1]] / -6,
                np.array([(0, 2, 1), (0, 3, 2)]),
                ASHLAR,
            )
    for end in (-1, 1):
        mesh.box((0, -21.0, end * (half - 1.0)), (2 * width, 42.0, 2.0), ASHLAR)
        mesh.box((0, -12.3, end * (half - 1.15)), (2 * width + 0.6, 0.6, 2.3), ASHLAR)
        mesh.box((end * (width - 0.1), 0.45, 0), (0.6, 1.5, ARCH_M), ASHLAR)
    mesh.box((0, -0.15, 0), (2 * width - 0.5, 0.4, ARCH_M), colour(0x6C665E))
    return mesh


def _bore() -> list[tuple[float, float]]:
    return [
        (5.2, -0.1),
        *((5.2 * np.cos(turn), 4.0 + 4.2 * np.sin(turn)) for turn in np.linspace(0, np.pi, 11)),
        (-5.2, -0.1),
    ]


def tunnel_lining() -> Mesh:
    mesh, half, bore = Mesh(900.0), UNIT_M / 2 + 0.02, _bore()
    for (x0, y0), (x1, y1) in zip(bore, bore[1:] + bore[:1], strict=True):
        mesh.face([(x0, y0, half), (x0, y0, -half), (x1, y1, -half), (x1, y1, half)], SOOT)
    mesh.box((5.1, 3.2, 0), (0.1, 0.12, 0.7), colour(0xFFE8B0, FULL_BRIGHT))
    return mesh


def tunnel_portal() -> Mesh:
    """Its face is at the origin. Its bulk hides the hole that the terrain has for the bore."""
    mesh, bore, top, wide, deep = Mesh(), _bore(), PORTAL_TOP_M + 0.15, 23.0, 37.0
    for (x0, y0), (x1, y1) in pairwise(bore[1:-1]):
        corners = np.array([(x1, y1, 0), (x0, y0, 0), (x0, top, 0), (x1, top, 0)])
        mesh.add(
            corners, np.tile([0.0, 0.0, -1.0], (4, 1)), corners[:, :2] / -6, np.array([(0, 2, 1), (0, 3, 2)]), ASHLAR
        )
        mesh.bar(
            (x0 * 1.08, 4 + (y0 - 4) * 1.1, -0.1), (x1 * 1.08, 4 + (y1 - 4) * 1.1, -0.1), 0.5, 0.75, colour(0xBCB29A)
        )
    for side in (-1, 1):
        mesh.box((side * (wide + 5.25) / 2, top / 2 - 0.5, deep / 2), (wide - 5.25, top + 0.9, deep), ASHLAR)
        mesh.box((side * 7.2, top / 2, -0.4), (1.8, top + 1.4, 1.0), ASHLAR)
    mesh.box((0, top + 0.45, 0.2), (2 * wide, 0.9, 0.9), ASHLAR)
    mesh.face([(-wide, top, 0), (wide, top, 0), (wide, top, deep), (-wide, top, deep)], TURF)
    return mesh


def telegraph_pole() -> Mesh:
    mesh, wood = Mesh(700.0), colour(0x54463A)
    mesh.lathe((0, -0.6, 0), (0, 1, 0), [(0, 0.12), (7.4, 0.08), (7.45, 0)], wood, 6)
    for y in (5.8, 6.4):
        mesh.box((0, y, 0), (1.4, 0.08, 0.08), wood)
        for x in (-0.6, -0.3, 0.3, 0.6):
            mesh.box((x, y + 0.1, 0), (0.06, 0.13, 0.06), WHITE)
    return mesh


def buffer_stop() -> Mesh:
    """Just beyond the end of its track."""
    mesh = Mesh(800.0)
    mesh.box((0, 1.38, 0.6), (2.6, 0.35, 0.3), RED)
    for x in (-0.76, 0.76):
        mesh.bar((x, -0.1, 0.8), (x, 1.5, 0.8), 0.14, 0.14, DARK)
        mesh.bar((x, -0.1, 3.0), (x, 1.4, 0.85), 0.14, 0.14, DARK)
    return mesh


def crossing_deck(half_m: float) -> Mesh:
    mesh = Mesh(800.0)
    outline = [(-half_m - 3.5, -0.05), (half_m + 3.5, -0.05), (half_m, 0.31), (-half_m, 0.31)]
    mesh.extrude(outline, -2.6, 2.6, colour(0x55565A))
    return mesh


def crossing_barrier() -> Mesh:
    """Frame 0 is open. The arm falls along +z."""
    mesh = Mesh(800.0)
    mesh.box((0, 0.4, 0), (0.45, 1.4, 0.45), colour(0xB8BABC))
    mesh.tube((0.6, -0.3, 0), (0.6, 3.4, 0), 0.05, GALVANISED, 6)
    for lean in (-1, 1):
        mesh.bar((0.67, 2.75, -0.5 * lean), (0.67, 3.35, 0.5 * lean), 0.02, 0.14, WHITE)
        mesh.tube((0.6, 2.3, 0.25 * lean), (0.72, 2.3, 0.25 * lean), 0.13, colour(0x501010), 8)
    arm = mesh.part("ARM", (-0.28, 1.0, 0))
    for piece in range(6):
        arm.box((-0.28, 1.0 + 0.8 * piece, 0), (0.06, 0.8, 0.12), RED if piece % 2 else WHITE)
    arm.keys = Keys(np.array([(0, *quaternion(0, 0)), (2, *quaternion(0, np.pi / 2))]), np.zeros((0, 4)))
    return mesh


STRUCTURES: dict[str, Callable[[], Mesh]] = {
    "platform": partial(platform, True),
    "island_platform": partial(platform, False),
    "ramp_left": partial(platform_ramp, -1),
    "ramp_right": partial(platform_ramp, 1),
    "double_deck": partial(crossing_deck, 4.2),
    "single_deck": partial(crossing_deck, 1.9),
    **{
        model.__name__: model
        for model in (fence, canopy, platform_lamp, footbridge, train_shed, engine_shed, viaduct_arch)
    },
    **{
        model.__name__: model for model in (tunnel_lining, tunnel_portal, telegraph_pole, buffer_stop, crossing_barrier)
    },
}

"""The electric and the diesel locomotive."""

from functools import partial

import numpy as np

from assets.mesh import Mesh, colour
from assets.painting import Panel, shade
from assets.trains.body import End, Shell, add_shell, add_wiper
from assets.trains.fittings import (
    BLACK,
    INSULATOR,
    IRON,
    SIDES,
    STEEL,
    add_bogies,
    add_buffers,
    add_equipment,
    add_lamps,
    add_pantograph,
)
from assets.trains.passenger import SEAL

ROOF_M, FLOOR_M = 3.85, 1.22
OUTLINE = (
    (1.42, FLOOR_M),
    (1.46, 1.5),
    (1.46, 2.2),
    (1.45, 2.45),
    (1.42, 3.25),
    (1.25, 3.6),
    (0.8, 3.8),
    (0.0, ROOF_M),
)
CRIMSON, IVORY, GREEN, AMBER = 0xA81E24, 0xE9E2CC, 0x1F5A46, 0xE2A81E


def _paint_bands(panel: Panel, body: int, stripe: int) -> None:
    panel.band(0, 5, body)
    panel.band(0, 1.45, 0x34363A)
    panel.band(1.92, 2.14, stripe)
    panel.band(3.42, 5, 0x60646A)


def _paint_side(body: int, stripe: int, half_m: float, diesel: bool, panel: Panel) -> None:
    _paint_bands(panel, body, stripe)
    for way in SIDES:
        cab_m = half_m - (1.75 if diesel else 1.25)
        panel.window(way * cab_m, 2.5, way * (cab_m - 0.85), 3.15, SEAL)
        near, far = way * (cab_m - 1.1), way * (cab_m - 1.8)
        panel.line([(near, 1.5), (near, 3.3), (far, 3.3), (far, 1.5), (near, 1.5)], 0.025, shade(body, 0.4))
        panel.window(near - way * 0.14, 2.55, far + way * 0.14, 3.15, SEAL)
        for rail in (near + way * 0.08, far - way * 0.08):
            panel.line([(rail, 1.5), (rail, 2.6)], 0.035, 0xD8DADC)
    for index, z in enumerate(np.linspace(-half_m + 4.9, half_m - 4.9, 6)):
        panel.line([(z + 0.9, 1.46), (z + 0.9, 3.4)], 0.012, shade(body, 0.7))
        if diesel and index < 2:
            panel.louvres(z - 0.75, 2.22, z + 0.75, 3.32, body)
        elif index in (2, 3) and not diesel:
            panel.window(z - 0.5, 2.65, z + 0.5, 3.2, SEAL)
        else:
            panel.louvres(z - 0.6, 2.65, z + 0.6, 3.25, body if diesel else 0xB0B4B8)
    panel.disc(0, 2.03, 0.34, stripe)
    panel.disc(0, 2.03, 0.27, body)
    panel.disc(0, 2.03, 0.15, stripe)


def _paint_end(body: int, stripe: int, number: str, diesel: bool, panel: Panel) -> None:
    _paint_bands(panel, body, stripe)
    if diesel:
        panel.rectangle(-1.2, 1.47, 1.2, 2.42, stripe, 0.2)
    panel.rectangle(-1.22, 2.47, 1.22, 3.32, SEAL if not diesel else body, 0.15)
    for side in SIDES:
        panel.window(side * 0.07, 2.56, side * 1.12, 3.22, SEAL)

    panel.text(0, 2.03 if diesel else 2.3, number, 0.22, SEAL if diesel else stripe)
    panel.disc(0, 3.48, 0.12, SEAL)
    panel.disc(0, 3.48, 0.09, 0xFFF6D8)


def _locomotive(image: str, length_m: float, end: End, body: int, stripe: int, diesel: bool) -> tuple[Mesh, Shell]:
    mesh, half_m = Mesh(), length_m / 2 - 0.5
    shell = Shell(2 * half_m, OUTLINE, end, end, partial(_paint_side, body, stripe, half_m, diesel))
    add_shell(mesh, shell, image)
    add_buffers(mesh, length_m)
    for way in SIDES:
        add_lamps(mesh, way * (half_m - 0.03), 1.7, 1.9)
        for x in (-0.55, 0.55):
            add_wiper(mesh, shell, way, x, 2.53, 0.55)
        plough = np.array([(-1.2, 0.2, -0.75), (0, 0.2, -0.15), (1.2, 0.2, -0.75)])
        plough[:, 2] = way * (half_m + plough[:, 2])
        mesh.prism(plough, plough + np.array([0, 0.65, -way * 0.15]), BLACK)
        mesh.lathe(
            (0.5, ROOF_M + 0.02, way * (half_m - 2.4)), (0, 0, way), [(0, 0.03), (0.35, 0.04), (0.5, 0.1)], STEEL, 8
        )
    return mesh, shell


def electric_locomotive(image: str, length_m: float) -> tuple[Mesh, Shell]:
    end = End(
        (1.2, 2.2, 3.3, 3.6, 3.85),
        (1.0, 1.1, 0.62, 0.42, 0.05),
        5.0,
        partial(_paint_end, CRIMSON, IVORY, "E 412", False),
    )
    mesh, shell = _locomotive(image, length_m, end, CRIMSON, IVORY, False)
    add_bogies(mesh, length_m - 8.6, 2.9, 0.6)
    add_equipment(mesh, 4.6, FLOOR_M, 3)
    for number, way in ((1, -1), (2, 1)):
        add_pantograph(mesh, number, way * (length_m / 2 - 4.6), ROOF_M, -way)
    mesh.box((0, ROOF_M + 0.05, 0), (1.5, 0.3, 4.0), colour(0x74787E))
    mesh.bar((0.55, ROOF_M + 0.42, -4.0), (0.55, ROOF_M + 0.42, 4.0), 0.04, 0.04, colour(0xA85A30))
    for z in np.linspace(-3.6, 3.6, 5):
        mesh.tube((0.55, ROOF_M - 0.1, z), (0.55, ROOF_M + 0.4, z), 0.06, INSULATOR, 6)
    return mesh, shell


def diesel_locomotive(image: str, length_m: float) -> tuple[Mesh, Shell]:
    end = End(
        (1.2, 2.2, 2.45, 3.3, 3.6, 3.85),
        (1.55, 1.6, 1.0, 0.65, 0.45, 0.05),
        4.5,
        partial(_paint_end, GREEN, AMBER, "D 207", True),
    )
    mesh, shell = _locomotive(image, length_m, end, GREEN, AMBER, True)
    add_bogies(mesh, length_m - 8.4, 3.8, 0.53, axles=3)
    mesh.extrude([(-1.35, 1.22), (-1.35, 0.6), (-1.0, 0.28), (1.0, 0.28), (1.35, 0.6), (1.35, 1.22)], -2.4, 2.4, IRON)
    for z in (-5.2, -3.6):
        mesh.lathe((0, ROOF_M - 0.1, z), (0, 1, 0), [(0, 0.7), (0.22, 0.7), (0.22, 0.62)], colour(0x74787E), 16)
        mesh.lathe((0, ROOF_M - 0.1, z), (0, 1, 0), [(0.22, 0.62), (0.17, 0)], BLACK, 16)
    mesh.box((0, ROOF_M, 1.6), (1.5, 0.2, 5.0), colour(0x54585C))
    for side in SIDES:
        mesh.tube((side * 0.35, ROOF_M, 0.2), (side * 0.35, ROOF_M + 0.3, 0.2), 0.16, BLACK)
    return mesh, shell

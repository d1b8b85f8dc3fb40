"""Multiple units, the railcar and the coach."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from assets.mesh import Mesh, colour
from assets.painting import Panel, shade
from assets.trains.body import DOOR_FOOT_M, DOOR_HEAD_M, End, Shell, add_door, add_lit_window, add_shell, add_wiper
from assets.trains.fittings import (
    BLACK,
    IRON,
    STEEL,
    add_bogies,
    add_buffers,
    add_equipment,
    add_gangway,
    add_lamps,
    add_pantograph,
)

ROOF_M, FLOOR_M = 3.85, 0.95
OUTLINE = (
    (1.3, FLOOR_M),
    (1.41, 1.3),
    (1.42, 1.95),
    (1.38, 2.6),
    (1.31, 3.2),
    (1.16, 3.55),
    (0.7, 3.78),
    (0.0, ROOF_M),
)
NOSE_HEIGHTS_M, NOSE_DEPTHS_M = (0.95, 1.35, 1.95, 3.2, 3.55, 3.85), (1.55, 1.7, 1.55, 0.95, 0.65, 0.1)
SEAL = 0x15171A


@dataclass(frozen=True)
class Livery:
    body: int
    window_band: int
    stripe: int
    door: int
    nose: int
    roof: int = 0x6E7378


SUBURBAN = Livery(0xE4E7EA, 0x16407C, 0x2F9BD8, 0xE8B820, 0xE8B820)
REGIONAL = Livery(0xC02A26, 0x2A2C30, 0xEDEDE8, 0xDADBD8, 0xC02A26)
BRANCH = Livery(0x2C6644, 0xE9DFC0, 0xD8A830, 0x24553A, 0xE0B428)
HERITAGE = Livery(0x6A1C22, 0x6A1C22, 0xD8B040, 0x5A171D, 0x6A1C22, 0x4A4C50)
EXPRESS = Livery(0x1B3A68, 0xE9E2CC, 0xD8A830, 0x16305A, 0x1B3A68)


def _paint_bands(panel: Panel, livery: Livery) -> None:
    panel.band(0, 5, livery.body)
    panel.band(0, 1.15, 0x3A3C40)
    panel.band(1.9, 3.08, livery.window_band)
    panel.band(1.68, 1.8, livery.stripe)
    panel.band(3.42, 5, livery.roof)
    panel.band(3.39, 3.43, shade(livery.roof, 0.5))


def _windows(
    half_m: float, cabs: tuple[int, ...], doors: tuple[float, ...], door_m: float
) -> list[tuple[float, float]]:
    limits = [-half_m + (3.3 if -1 in cabs else 0.3), half_m - (3.3 if 1 in cabs else 0.3)]
    edges = sorted([*limits, *(door + side * (door_m / 2 + 0.2) for door in doors for side in (-1, 1))])
    return [
        (left + 0.18, right - 0.18)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
        for left, right in pairwise(np.linspace(start, end, round((end - start) / 1.8) + 1))
    ]


def _paint_side(
    livery: Livery, half_m: float, cabs: tuple[int, ...], doors: tuple[float, ...], door_m: float, panel: Panel
) -> None:
    _paint_bands(panel, livery)
    for left, right in _windows(half_m, cabs, doors, door_m):
        panel.window(left, 2.05, right, 2.95, SEAL)
        panel.rectangle(left, 2.68, right, 2.71, 0x9A9EA2)
    for door in doors:
        panel.rectangle(door - door_m / 2 - 0.03, 1.07, door + door_m / 2 + 0.03, 3.23, SEAL, 0.08)
        leaves = np.linspace(door - door_m / 2, door + door_m / 2, 3 if door_m > 1 else 2)
        for left, right in pairwise(leaves):
            panel.rectangle(left + 0.012, DOOR_FOOT_M, right - 0.012, DOOR_HEAD_M, livery.door, 0.05)
            panel.window(left + 0.17, 2.0, right - 0.17, 2.98, SEAL)
        panel.rectangle(door - door_m / 2, 0.98, door + door_m / 2, 1.06, 0xB8BABC)
    for way in cabs:
        panel.window(way * (half_m - 2.85), 2.15, way * (half_m - 1.85), 2.95, SEAL)
        panel.line(
            [(way * (half_m - x), y) for x, y in ((3.05, 1.15), (3.05, 3.15), (1.7, 3.15), (1.7, 1.15))], 0.02, SEAL
        )


def _paint_nose(livery: Livery, number: str, panel: Panel) -> None:
    _paint_bands(panel, livery)
    panel.rectangle(-1.16, 1.17, 1.16, 3.5, livery.nose, 0.3)
    panel.rectangle(-1.08, 1.98, 1.08, 3.46, SEAL, 0.22)
    panel.window(-0.98, 2.1, 0.98, 3.08, SEAL, radius=0.14)
    panel.text(0, 3.27, "Highball", 0.2, 0xFFB030)
    panel.text(0, 1.72, number, 0.2, SEAL if livery.nose != livery.body else 0xFFFFFF)


def _paint_inner_end(livery: Livery, panel: Panel) -> None:
    _paint_bands(panel, livery)
    panel.rectangle(-1.15, 1.15, 1.15, 3.4, shade(livery.body, 0.7))


def passenger_car(
    image: str, livery: Livery, length_m: float, cabs: tuple[int, ...], number: str = "", power: str = ""
) -> tuple[Mesh, Shell]:
    """`power` is "electric", "diesel", or empty for a hauled coach."""
    mesh, body_m = Mesh(), length_m - (0.7 if power else 0.9)
    half_m = body_m / 2
    nose = End(NOSE_HEIGHTS_M, NOSE_DEPTHS_M, 3.6, partial(_paint_nose, livery, number))
    inner = End((0.0, 3.4, ROOF_M), (0.3, 0.3, 0.1), 7.0, partial(_paint_inner_end, livery))
    doors, door_m = ((-0.42 * half_m, 0.42 * half_m), 1.4) if power else ((-half_m + 0.95, half_m - 0.95), 0.85)
    side = partial(_paint_side, livery, half_m, cabs, doors, door_m)
    shell = Shell(body_m, OUTLINE, nose if 1 in cabs else inner, nose if -1 in cabs else inner, side)
    add_shell(mesh, shell, image)
    for left, right in _windows(half_m, cabs, doors, door_m):
        for low, high, glow in ((2.08, 2.3, 0xA89468), (2.3, 2.67, 0xDCC48C), (2.72, 2.92, 0xF8E8B8)):
            add_lit_window(mesh, shell, left + 0.03, right - 0.03, low, high, glow)
    for z in doors:
        add_door(mesh, shell, image, z, door_m, 2 if power else 1)
    add_bogies(mesh, length_m - 7.2, 2.5, 0.44)
    add_equipment(mesh, length_m - 11.4, FLOOR_M, len(image))
    for way in (-1, 1):
        if way in cabs:
            add_lamps(mesh, way * (half_m - 0.04), 1.5, 1.7)
            add_wiper(mesh, shell, way, 0.0, 2.06, 0.8)
            mesh.box((0, 0.98, way * (length_m / 2 - 0.45)), (0.42, 0.3, 0.9), IRON)
            plough = np.array([(-1.2, 0.25, -1.3), (-0.5, 0.25, -0.35), (0.5, 0.25, -0.35), (1.2, 0.25, -1.3)])
            plough[:, 2] = way * (half_m + plough[:, 2])
            mesh.prism(plough, plough + np.array([0, 0.7, 0]), BLACK)
        else:
            add_gangway(mesh, length_m, way)
    if not power:
        add_buffers(mesh, length_m)
    _add_roof_gear(mesh, half_m, power, bool(cabs))
    return mesh, shell


def _add_roof_gear(mesh: Mesh, half_m: float, power: str, has_cab: bool) -> None:
    if not power:
        for z in np.linspace(-half_m + 2.5, half_m - 2.5, 9):
            mesh.lathe((0, ROOF_M - 0.03, z), (0, 1, 0), [(0, 0.1), (0.08, 0.1), (0.09, 0.18), (0.15, 0)], IRON, 8)
        return
    mesh.box((0, ROOF_M + 0.05, 1.5), (1.6, 0.34, 3.2), colour(0x989CA0))
    for z in (0.7, 2.3):
        mesh.tube((0, ROOF_M + 0.2, z), (0, ROOF_M + 0.24, z), 0.45, BLACK)
    if power == "diesel":
        mesh.tube((0.4, ROOF_M - 0.2, -3.0), (0.4, ROOF_M + 0.25, -3.0), 0.11, STEEL)
    elif has_cab:
        add_pantograph(mesh, 1, -half_m + 3.4, ROOF_M, 1)

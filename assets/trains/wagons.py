"""Goods wagons."""

import numpy as np

from assets.mesh import GLOSSY, Mesh, Paint, colour
from assets.painting import Canvas, Panel, noise, shade
from assets.trains.fittings import BLACK, BUFFER_LENGTH_M, GRIME, IRON, SIDES, STEEL, YELLOW, add_bogies, add_buffers
from runactivity.formats.texture import Texture

DECK_M = 1.22
SHEETS = "wagons.ace"
# Each row of the image is one painted side: its colour, its ribs and its lettering.
_SIDES = {
    "van": (0x7A3E2A, 8, "HIGHBALL"),
    "open": (0x5E3226, 1, "Eaos 5341"),
    "hopper": (0x767C80, 1, "HIGH FELL STONE"),
    "blue": (0x1F4E8C, 44, "NORTH SOUND"),
    "orange": (0xC8641E, 44, "MERIDIAN"),
    "blue end": (0x1F4E8C, 6, ""),
    "orange end": (0xC8641E, 6, ""),
}


def _sheet(name: str) -> Paint:
    row = list(_SIDES).index(name)
    return Paint(SHEETS, (0.002, (row + 0.02) / len(_SIDES), 0.998, (row + 0.98) / len(_SIDES)))


def wagon_sheets() -> Texture:
    canvas = Canvas(1024)
    for row, (name, (paint, ribs, lettering)) in enumerate(_SIDES.items()):
        with Panel(canvas, (0, row / len(_SIDES), 1, (row + 1) / len(_SIDES)), 0, 12, 0, 2.4) as panel:
            panel.band(0, 2.4, paint)
            for x in np.linspace(0, 12, ribs + 1):
                panel.rectangle(x - 0.05, 0, x, 2.4, shade(paint, 0.68))
                panel.rectangle(x, 0, x + 0.04, 2.4, shade(paint, 1.16))
            panel.band(0, 0.1, shade(paint, 0.6))
            panel.band(2.3, 2.4, shade(paint, 0.75))
            # The van has a post in the middle of each side.
            panel.text(3 if name == "van" else 6, 1.45, lettering, 0.4 if ribs == 1 else 0.7, 0xE6E4DC)
    rust = 0.1 + 0.05 * noise(512, 4, 5, stretch=8) + 0.04 * noise(512, 30, 6)
    return canvas.texture(0x4A3626, np.tile(rust, (2, 2)))


def add_heap(
    mesh: Mesh, centre: tuple[float, float, float], width: float, length: float, height: float, paint: int
) -> None:
    across, along = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, round(length * 3)))
    lumps = np.random.default_rng(round(length * 10)).uniform(0.7, 1.1, across.shape)
    rise = height * (1 - across**2) * (1 - along**6) * lumps
    points = np.stack([across * width / 2, rise, along * length / 2], axis=-1) + centre
    mesh.sheet(points, colour(paint).uvs(across, along), colour(paint))


def _chassis(length_m: float) -> tuple[Mesh, float]:
    mesh, body_m = Mesh(), length_m - 2 * BUFFER_LENGTH_M
    mesh.box((0, DECK_M - 0.12, 0), (2.6, 0.24, body_m - 0.1), GRIME)
    add_buffers(mesh, length_m)
    add_bogies(mesh, length_m - 5.0, 1.8, 0.46, freight=True)
    mesh.tube((0.5, 0.75, -0.8), (0.5, 0.75, 0.6), 0.2, IRON)
    for side in SIDES:
        mesh.box((side * 1.3, 0.6, side * (body_m / 2 - 0.3)), (0.2, 0.03, 0.4), YELLOW)
        mesh.box((side * 1.28, 0.8, side * (body_m / 2 - 0.3)), (0.03, 0.4, 0.05), BLACK)
    return mesh, body_m


def _walls(
    mesh: Mesh, z: float, size: tuple[float, float, float], side: Paint, end: Paint, base_m: float = DECK_M
) -> None:
    x, top, reach = size[0] / 2, base_m + size[1], size[2] / 2
    corners = [(x, z - reach), (x, z + reach), (-x, z + reach), (-x, z - reach)]
    for index, ((x0, z0), (x1, z1)) in enumerate(zip(corners, corners[1:] + corners[:1], strict=True)):
        mesh.face([(x0, base_m, z0), (x1, base_m, z1), (x1, top, z1), (x0, top, z0)], end if index % 2 else side)


def van(length_m: float) -> Mesh:
    mesh, body_m = _chassis(length_m)
    paint = colour(shade(_SIDES["van"][0], 0.85))
    _walls(mesh, 0, (2.8, 2.3, body_m), _sheet("van"), paint)
    arch = [(1.44 * np.sin(turn), DECK_M + 2.3 + 0.5 * np.cos(turn)) for turn in np.linspace(-np.pi / 2, np.pi / 2, 11)]
    mesh.extrude(arch, -body_m / 2, body_m / 2, colour(0x86888A), paint)
    for side in SIDES:
        for z in (-body_m / 2, 0, body_m / 2):
            mesh.box((side * 1.41, DECK_M + 1.15, z * 0.99), (0.08, 2.3, 0.16), paint)
        for x in (-0.5, 0.5):
            mesh.box((x, DECK_M + 1.2, side * body_m / 2), (0.12, 2.4, 0.16), paint)
    return mesh


def _open_box(mesh: Mesh, name: str, body_m: float, base_m: float, height_m: float, ribs: int, load: int) -> None:
    paint = colour(shade(_SIDES[name][0], 0.85))
    _walls(mesh, 0, (2.8, height_m, body_m), _sheet(name), paint, base_m)
    top = base_m + height_m
    for side in SIDES:
        mesh.box((side * 1.4, top, 0), (0.16, 0.12, body_m), paint)
        mesh.box((0, top, side * body_m / 2), (2.96, 0.12, 0.16), paint)
        for z in np.linspace(-body_m / 2 + 0.06, body_m / 2 - 0.06, ribs):
            mesh.box((side * 1.44, (top + DECK_M) / 2, z), (0.08, top - DECK_M, 0.1), paint)
    add_heap(mesh, (0, top - 0.05, 0), 2.7, body_m - 0.1, 0.45, load)


def open_wagon(length_m: float) -> Mesh:
    mesh, body_m = _chassis(length_m)
    _open_box(mesh, "open", body_m, DECK_M, 1.9, 10, 0x1C1C1E)
    return mesh


def hopper(length_m: float) -> Mesh:
    mesh, body_m = _chassis(length_m)
    _open_box(mesh, "hopper", body_m - 0.8, 2.2, 1.45, 4, 0xA09A8E)
    rectangle, bay_m = np.array([(-1, 0, -1), (1, 0, -1), (1, 0, 1), (-1, 0, 1)]), (body_m - 0.8) / 3
    for z in (-bay_m, 0, bay_m):
        outlet = rectangle * np.array([0.55, 0, 0.5]) + np.array([0, 0.55 if z == 0 else 1.0, z * 0.7])
        mesh.prism(outlet, rectangle * np.array([1.4, 0, bay_m / 2]) + np.array([0, 2.2, z]), colour(0x5E6266))
    return mesh


def tank_wagon(length_m: float) -> Mesh:
    mesh, body_m = _chassis(length_m)
    half, radius, axis = body_m / 2 - 0.2, 1.32, (0, 2.62, 0)
    dished = [(half - 0.55 + 0.55 * np.sin(turn), radius * np.cos(turn)) for turn in np.linspace(0, np.pi / 2, 6)]
    mesh.lathe(axis, (0, 0, 1), [(-z, r) for z, r in dished[::-1]] + dished, colour(0xB4B8BA, GLOSSY), 24)
    for way in SIDES:
        mesh.lathe(
            axis, (0, 0, 1), [(way * 3.2 - 0.2, radius + 0.01), (way * 3.2 + 0.2, radius + 0.01)], colour(0xD8701C), 24
        )
        mesh.box((0, 1.5, way * (half - 1.7)), (2.1, 0.6, 1.3), BLACK)
    mesh.tube((0, 3.85, 0), (0, 4.15, 0), 0.35, IRON)
    mesh.box((0, 3.96, 0), (1.5, 0.04, 1.6), IRON)
    for side in SIDES:
        for z in (-0.22, 0.22):
            mesh.bar((side * 1.38, DECK_M, z), (side * 1.38, 3.0, z), 0.04, 0.04, STEEL)
            mesh.bar((side * 1.38, 3.0, z), (side * 0.78, 3.96, z), 0.04, 0.04, STEEL)
        for y in np.arange(1.4, 3.05, 0.32):
            mesh.box((side * 1.38, y, 0), (0.03, 0.03, 0.44), STEEL)
    return mesh


def container_flat(length_m: float) -> Mesh:
    mesh, _ = _chassis(length_m)
    for name, z, box_m in (("blue", -3.1, 12.19), ("orange", 6.15, 6.06)):
        _walls(mesh, z, (2.44, 2.59, box_m), _sheet(name), _sheet(f"{name} end"))
        mesh.box((0, DECK_M + 2.58, z), (2.44, 0.03, box_m), colour(shade(_SIDES[name][0], 0.9)))
    return mesh

"""A 4-6-0 steam engine and its tender."""

import math

import numpy as np

from assets.mesh import GLOSSY, Mesh, Part, colour
from assets.trains.fittings import BLACK, GRIME, IRON, SIDES, STEEL, add_bogies, add_buffers, add_wheelset
from assets.trains.wagons import add_heap
from runactivity.formats.coordinates import quaternion
from runactivity.formats.shape_animation import Keys
from runactivity.jit import Floats

DRIVER_RADIUS_M, CRANK_M, MAIN_ROD_M = 0.87, 0.33, 3.0
DRIVERS_Z = (1.0, -1.1, -3.3)
BOILER_Y, PLATE_Y = 2.72, 1.85
FRAMES_PER_TURN = 16
_TENDER_ENDS_M = 0.9
GREEN, SOOT = colour(0x1D5236, GLOSSY), colour(0x202022, GLOSSY)
RED, BRASS, GLASS = colour(0xB0241C), colour(0xD0A840, GLOSSY), colour(0x2C3C48, GLOSSY)


def steam_engine(length_m: float) -> Mesh:
    mesh = Mesh()
    front = length_m / 2 - 0.6
    mesh.box((0, 1.15, -0.3), (1.2, 0.8, length_m - 1.0), BLACK)
    mesh.box((0, PLATE_Y, 0.6), (2.75, 0.06, 8.0), BLACK)
    mesh.box((0, 1.27, front - 0.45), (2.6, 0.06, 0.9), BLACK)
    mesh.bar((0, 1.27, front - 0.75), (0, PLATE_Y, 4.58), 2.6, 0.05, BLACK)
    add_buffers(mesh, length_m, (1,), RED)
    for side in SIDES:
        mesh.box((side * 1.38, PLATE_Y - 0.05, 0.6), (0.03, 0.14, 8.0), RED)
        mesh.box((side * 0.85, 1.45, front - 0.15), (0.2, 0.28, 0.2), BLACK)
        mesh.lathe((side * 0.85, 1.46, front - 0.05), (0, 0, 1), [(0, 0.08), (0.03, 0)], colour(0xB8B8A8, GLOSSY))
    _add_boiler(mesh)
    _add_cab(mesh, -length_m / 2)
    bogie = mesh.part("BOGIE1", (0, 0.45, 3.75))
    bogie.box((0, 0.55, 3.75), (1.2, 0.25, 2.6), BLACK)
    for axle, z in ((1, 4.7), (2, 2.8)):
        add_wheelset(mesh, f"WHEELS1{axle}", z, 0.45, bogie)
    for number, z in enumerate(DRIVERS_Z, start=1):
        _add_drivers(mesh, number, z)
    for side in SIDES:
        _add_motion(mesh, side)
    return mesh


def _add_boiler(mesh: Mesh) -> None:
    axis = (0, BOILER_Y, 0)
    mesh.lathe(axis, (0, 0, 1), [(-3.6, 0.9), (-1.0, 0.88), (3.0, 0.8)], GREEN, 24)
    mesh.lathe(axis, (0, 0, 1), [(3.0, 0), (3.0, 0.85), (4.7, 0.85), (4.72, 0.68), (4.83, 0.45), (4.9, 0)], SOOT, 24)
    for z, radius in ((-1.0, 0.89), (0.3, 0.865), (1.6, 0.84), (2.92, 0.815)):
        mesh.lathe(axis, (0, 0, 1), [(z, radius), (z + 0.07, radius)], BRASS, 24)
    mesh.box((0, 2.6, -2.6), (1.84, 1.5, 2.0), GREEN)
    mesh.box((0, 1.85, 3.85), (1.3, 0.7, 1.4), SOOT)
    mesh.lathe(
        (0, 3.5, 3.95),
        (0, 1, 0),
        [(0, 0.36), (0.12, 0.24), (0.5, 0.24), (0.56, 0.31), (0.62, 0.22), (0.3, 0)],
        SOOT,
        14,
    )
    mesh.lathe((0, 3.45, 0.95), (0, 1, 0), [(0, 0.48), (0.15, 0.37), (0.42, 0.35), (0.55, 0.22), (0.6, 0)], BRASS, 14)
    mesh.tube((0, BOILER_Y, 4.88), (0, BOILER_Y, 5.0), 0.05, STEEL, 6)
    mesh.bar((0, BOILER_Y, 4.97), (0.2, BOILER_Y - 0.2, 4.97), 0.03, 0.03, STEEL)
    for side in SIDES:
        mesh.tube((side * 0.13, 3.55, -2.2), (side * 0.13, 3.9, -2.2), 0.07, BRASS, 8)
        mesh.tube((side * 0.9, 3.1, -3.5), (side * 0.84, 3.1, 4.5), 0.02, STEEL, 5)
        mesh.tube((side * 0.7, 2.5, 3.8), (side * 1.05, 1.5, 3.8), 0.11, SOOT, 8)
        mesh.box((side * 1.22, 2.55, 4.05), (0.03, 1.35, 1.5), SOOT)


def _add_cab(mesh: Mesh, rear: float) -> None:
    front, back = -3.55, rear + 0.5
    middle, length = (front + back) / 2, front - back
    mesh.box((0, 1.55, (front + rear) / 2), (2.7, 0.1, front - rear), BLACK)
    mesh.box((0, 2.55, front), (2.7, 2.0, 0.05), GREEN)
    for side in SIDES:
        mesh.box((side * 1.35, 2.1, middle), (0.05, 1.2, length), GREEN)
        mesh.box((side * 1.35, 3.45, middle), (0.05, 0.22, length), GREEN)
        for z in (front - 0.12, middle, back + 0.08):
            mesh.box((side * 1.35, 3.0, z), (0.05, 0.7, 0.2), GREEN)
        mesh.box((side * 1.38, 2.2, middle), (0.02, 0.22, 0.7), BRASS)
        mesh.box((side * 1.08, 3.1, front + 0.02), (0.36, 0.5, 0.04), GLASS)
        mesh.box((side * 1.3, 0.9, back), (0.2, 0.04, 0.4), BLACK)
        mesh.box((side * 1.22, 1.2, back), (0.03, 0.65, 0.4), BLACK)
    arch = [(1.42 * math.sin(turn), 3.54 + 0.42 * math.cos(turn)) for turn in np.linspace(-np.pi / 2, np.pi / 2, 9)]
    mesh.extrude(arch, rear + 0.1, front + 0.1, SOOT, GREEN)


def _crank(side: int, turn: float) -> tuple[float, float]:
    """(Height, distance forward) of a crank pin from its axle. The sides are a quarter turn apart."""
    angle = turn + (side > 0) * np.pi / 2
    return CRANK_M * math.cos(angle), CRANK_M * math.sin(angle)


def _add_drivers(mesh: Mesh, number: int, z: float) -> None:
    radius = DRIVER_RADIUS_M
    wheels = mesh.part(f"WHEELS{number}", (0, radius, z))
    for side in SIDES:
        hub = np.array([side * 0.68, radius, z])
        wheels.lathe(
            hub,
            (side, 0, 0),
            [(0, radius - 0.1), (0, radius + 0.03), (0.04, radius), (0.13, radius), (0.13, radius - 0.05)],
            STEEL,
            28,
        )
        wheels.lathe(hub, (side, 0, 0), [(0.13, radius - 0.05), (0.12, radius - 0.12), (0, radius - 0.1)], RED, 28)
        wheels.tube(hub, hub + np.array([side * 0.16, 0, 0]), 0.17, RED)
        face = hub + np.array([side * 0.08, 0, 0])
        for turn in np.linspace(0, 2 * np.pi, 16, endpoint=False):
            wheels.bar(face, face + (radius - 0.1) * np.array([0, math.cos(turn), math.sin(turn)]), 0.05, 0.05, RED)
        pin = face + np.array([0, *_crank(side, 0)])
        wheels.tube(pin, pin + np.array([side * 0.33, 0, 0]), 0.07, STEEL, 8)
        weight = [
            face - (radius - 0.1) / CRANK_M * np.array([0, *_crank(side, turn)]) for turn in np.linspace(-0.8, 0.8, 6)
        ]
        wheels.prism(weight, np.array(weight) + np.array([side * 0.045, 0, 0]), RED)


def _add_motion(mesh: Mesh, side: int) -> None:
    y, z, name = DRIVER_RADIUS_M, DRIVERS_Z[1], "ROD0" if side < 0 else "ROD1"
    mesh.tube((side * 1.08, y + 0.05, 3.3), (side * 1.08, y + 0.05, 4.25), 0.33, SOOT, 14)
    mesh.tube((side * 1.08, y + 0.58, 3.2), (side * 1.08, y + 0.58, 4.35), 0.19, SOOT)
    for offset in (-0.14, 0.14):
        mesh.bar((side * 1.04, y + offset, 1.4), (side * 1.04, y + offset, 3.3), 0.08, 0.04, STEEL)
    frames = np.arange(FRAMES_PER_TURN + 1)
    rise, reach = np.array([_crank(side, turn) for turn in frames * 2 * np.pi / FRAMES_PER_TURN]).T
    slope = np.arcsin(rise / MAIN_ROD_M)
    no_turns = np.zeros((0, 5))

    def moving(suffix: str, x: float, heights: Floats, places: Floats, turns: Floats) -> tuple[Part, Floats]:
        path = np.column_stack([frames, np.full(len(frames), side * x), heights, places])
        part = mesh.part(name + suffix, path[0, 1:])
        part.keys = Keys(turns, path)
        return part, part.origin

    coupling, pin = moving("1", 0.92, y + rise, z + reach, no_turns)
    coupling.box(pin + np.array([0, 0, (DRIVERS_Z[0] + DRIVERS_Z[2]) / 2 - z]), (0.05, 0.12, 4.55), STEEL)
    turns = np.array([(frame, *quaternion(0, pitch)) for frame, pitch in zip(frames, slope, strict=True)])
    connecting, pin = moving("2", 1.03, y + rise, z + reach, turns)
    connecting.box(pin + np.array([0, 0, MAIN_ROD_M / 2 - 0.05]), (0.05, 0.13, MAIN_ROD_M + 0.2), STEEL)
    crosshead, pin = moving("3", 1.06, np.full(len(frames), y), z + reach + MAIN_ROD_M * np.cos(slope), no_turns)
    crosshead.box(pin, (0.12, 0.26, 0.32), IRON)
    crosshead.tube(pin, pin + np.array([0, 0, 1.85]), 0.04, STEEL, 6)


def tender(length_m: float) -> Mesh:
    mesh = Mesh()
    body_m = length_m - _TENDER_ENDS_M
    mesh.box((0, 1.15, 0.15), (2.6, 0.25, length_m - 0.5), BLACK)
    mesh.box((0, 2.0, 0.05), (2.7, 1.5, body_m), GREEN, SOOT)
    for side in SIDES:
        for y in (1.45, 2.55):
            mesh.box((side * 1.355, y, 0.05), (0.01, 0.03, body_m - 0.4), BRASS)
        for way in SIDES:
            mesh.box((side * 1.355, 2.0, 0.05 + way * (body_m / 2 - 0.2)), (0.01, 1.1, 0.03), BRASS)
        mesh.box((side * 1.36, 1.25, 0.05), (0.03, 0.12, body_m), RED)
        mesh.bar((side * 1.3, 2.98, -1.0), (side * 1.3, 2.98, body_m / 2), 0.06, 0.5, GREEN)
    for z in (-1.0, body_m / 2):
        mesh.box((0, 2.98, z), (2.6, 0.5, 0.06), GREEN)
    mesh.tube((0, 2.75, -2.3), (0, 2.98, -2.3), 0.35, GRIME)
    add_buffers(mesh, length_m, (-1,), RED)
    add_bogies(mesh, length_m - 4.3, 1.8, 0.47, freight=True)
    return mesh


def coal(tender_m: float) -> Mesh:
    mesh, half_m = Mesh(), (tender_m - _TENDER_ENDS_M) / 2
    add_heap(mesh, (0, 3.05, (half_m - 1.0) / 2), 2.54, half_m + 0.94, 0.55, 0x1A1A1C)
    return mesh

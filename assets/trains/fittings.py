"""What vehicles have in common: wheels, bogies, buffers, lamps and pantographs."""

import math
from itertools import pairwise

import numpy as np

from assets.mesh import GLOSSY, Mesh, Paint, Part, colour
from runactivity.formats.coordinates import quaternion
from runactivity.formats.shape_animation import Keys

BLACK, IRON, GRIME, STEEL = colour(0x1C1C1E), colour(0x34343A), colour(0x40382F), colour(0xA8ACB0, GLOSSY)
YELLOW, RUBBER, INSULATOR = colour(0xE0B020), colour(0x141414), colour(0x7A3B22)
SIDES = (-1, 1)
BUFFER_HEIGHT_M, BUFFER_LENGTH_M = 1.06, 0.6
WIRE_HEIGHT_M = 5.6  # Above the track's line.
NO_KEYS = np.zeros((0, 4))


def add_wheelset(mesh: Mesh, name: str, z: float, radius: float, parent: Part | None = None) -> None:
    """Disc wheels, with holes so that they can be seen to turn."""
    wheels = mesh.part(name, (0, radius, z), parent)
    wheels.tube((-0.7, radius, z), (0.7, radius, z), 0.08, GRIME, 6)
    for side in SIDES:
        hub = np.array([side * 0.68, radius, z])
        wheels.lathe(hub, (side, 0, 0), [(0, 0), (0, radius + 0.03), (0.03, radius + 0.03)], IRON, 16)
        wheels.lathe(
            hub, (side, 0, 0), [(0.03, radius + 0.03), (0.04, radius), (0.13, radius), (0.13, radius - 0.05)], STEEL, 16
        )
        wheels.lathe(hub, (side, 0, 0), [(0.13, radius - 0.05), (0.09, radius - 0.08), (0.09, 0)], GRIME, 16)
        for turn in np.arange(3) * 2 * np.pi / 3:
            hole = hub + np.array([side * 0.095, 0.55 * radius * math.cos(turn), 0.55 * radius * math.sin(turn)])
            wheels.lathe(hole, (side, 0, 0), [(0, 0.06), (0, 0)], RUBBER, 6)


def add_bogies(
    mesh: Mesh, apart_m: float, wheelbase_m: float, radius: float, axles: int = 2, freight: bool = False
) -> None:
    for number, z in ((1, apart_m / 2), (2, -apart_m / 2)):
        bogie = mesh.part(f"BOGIE{number}", (0, radius, z))
        places = z + np.linspace(wheelbase_m / 2, -wheelbase_m / 2, axles)
        top = radius + 0.3
        bogie.box((0, radius + 0.2, z), (2.0, 0.26, 0.5), BLACK)
        for axle, at in enumerate(places, start=1):
            add_wheelset(mesh, f"WHEELS{number}{axle}", at, radius, bogie)
        for x in np.array(SIDES) * 1.0:
            for at in places:
                bogie.box((x, radius, at), (0.2, 0.24, 0.28), IRON)
                bogie.tube((x, radius, at), (x * 1.14, radius, at), 0.085, GRIME if freight else YELLOW, 8)
                bogie.box((x, top, at), (0.16, 0.12, 0.8), GRIME)
                for offset in (-0.26, 0.26):
                    _add_spring(bogie, (x, radius - 0.06, at + offset), 0.31, 0.08)
            for near, far in pairwise(places):
                middle = (near + far) / 2
                bogie.bar((x, top, near - 0.38), (x, radius + 0.02, middle + 0.22), 0.15, 0.17, GRIME)
                bogie.bar((x, top, far + 0.38), (x, radius + 0.02, middle - 0.22), 0.15, 0.17, GRIME)
                bogie.box((x, radius, middle), (0.17, 0.2, 0.56), GRIME)
                if not freight:
                    _add_spring(bogie, (x * 1.06, radius + 0.1, middle), 0.42, 0.16)


def _add_spring(part: Part, base: tuple[float, float, float], height: float, radius: float) -> None:
    coils = [(height * turn / 6, radius * (1.0 if turn % 2 else 0.7)) for turn in range(7)]
    part.lathe(base, (0, 1, 0), coils, IRON, 6)


def add_buffers(mesh: Mesh, length_m: float, ends: tuple[int, ...] = SIDES, beam: Paint = BLACK) -> None:
    """`length_m` is over the buffers."""
    for way in ends:
        z = way * (length_m / 2 - BUFFER_LENGTH_M)
        mesh.box((0, BUFFER_HEIGHT_M - 0.03, z - way * 0.08), (2.6, 0.4, 0.2), beam)
        for side in SIDES:
            outline = [(0, 0.13), (0.33, 0.11), (0.33, 0.08), (0.54, 0.08), (0.55, 0.23), (0.585, 0.23), (0.6, 0)]
            mesh.lathe((side * 0.875, BUFFER_HEIGHT_M, z), (0, 0, way), outline, IRON)
            mesh.bar((side * 0.42, 1.0, z + way * 0.08), (side * 0.36, 0.5, z + way * 0.28), 0.05, 0.05, RUBBER)
        mesh.bar((0, 1.04, z), (0, 1.02, z + way * BUFFER_LENGTH_M), 0.09, 0.1, GRIME)


def add_gangway(mesh: Mesh, length_m: float, way: int) -> None:
    mesh.box((0, 2.25, way * (length_m / 2 - 0.25)), (1.3, 2.2, 0.5), RUBBER)


def add_lamps(mesh: Mesh, z: float, height_m: float, apart_m: float) -> None:
    way = math.copysign(1, z)
    for side in SIDES:
        for x, radius, lens in ((apart_m / 2, 0.095, 0xB8B8A8), (apart_m / 2 - 0.27, 0.06, 0x501010)):
            base = (side * x, height_m, z - way * 0.25)
            mesh.lathe(base, (0, 0, way), [(0, radius + 0.025), (0.27, radius + 0.025), (0.27, radius)], STEEL)
            mesh.lathe(base, (0, 0, way), [(0.27, radius), (0.29, 0)], colour(lens, GLOSSY))


def add_equipment(mesh: Mesh, span_m: float, floor_m: float, seed: int) -> None:
    """Cases and air tanks under the floor."""
    random, z = np.random.default_rng(seed), -span_m / 2
    while (length := random.uniform(1.0, 2.2)) + z < span_m / 2:
        if random.random() < 0.3:
            for side in SIDES:
                mesh.tube((side * 0.95, floor_m - 0.28, z), (side * 0.95, floor_m - 0.28, z + length), 0.22, IRON)
        else:
            depth = random.uniform(0.5, 0.68)
            mesh.box(
                (0, floor_m - depth / 2, z + length / 2),
                (2.5, depth, length),
                colour(random.choice([0x3A3D42, 0x2C2E32])),
            )
        z += length + 0.2


def add_pantograph(mesh: Mesh, number: int, z: float, roof_m: float, way: int) -> None:
    """Modelled raised. Frame 0 folds it."""
    frame, base_m, arm_m = colour(0xB03028), roof_m + 0.26, 1.5
    for side in SIDES:
        mesh.bar((side * 0.45, base_m - 0.04, z - 0.6), (side * 0.45, base_m - 0.04, z + 0.6), 0.06, 0.06, frame)
        for offset in (-0.55, 0.55):
            mesh.tube(
                (side * 0.45, roof_m - 0.12, z + offset), (side * 0.45, base_m - 0.06, z + offset), 0.07, INSULATOR, 6
            )
    rise_m = (WIRE_HEIGHT_M - 0.325 - 0.08 - base_m) / 2
    angle = math.asin(rise_m / arm_m)
    foot = np.array([0, base_m, z - way * 0.5])
    knee, head = foot + np.array([0, rise_m, way * arm_m * math.cos(angle)]), foot + np.array([0, 2 * rise_m, 0])
    lower = mesh.part(f"PANTOGRAPHBOTTOM{number}", foot)
    lower.bar(foot - np.array([0.45, 0, 0]), foot + np.array([0.45, 0, 0]), 0.07, 0.07, frame)
    lower.bar(foot, knee, 0.09, 0.09, frame)
    upper = mesh.part(f"PANTOGRAPHMIDDLE{number}", knee, lower)
    top = mesh.part(f"PANTOGRAPHTOP{number}", head, upper)
    for side in SIDES:
        upper.bar(knee, head + np.array([side * 0.3, 0, 0]), 0.04, 0.04, frame)
        strip = head + np.array([0, 0.06, side * 0.16])
        top.box(strip, (1.2, 0.04, 0.05), BLACK)
        for tip in SIDES:
            top.bar(strip + np.array([tip * 0.6, 0, 0]), head + np.array([tip * 0.92, -0.14, 0]), 0.03, 0.03, STEEL)
    fold = way * (angle - 0.04)
    for part, pitch in ((lower, fold), (upper, -2 * fold), (top, fold)):
        part.keys = Keys(np.array([(0, *quaternion(0, pitch)), (2, *quaternion(0, 0))]), NO_KEYS)

"""What engines are turned, fuelled and watered with, and where it stands."""

import math
from collections.abc import Callable

import numpy as np

from assets.mesh import Mesh, Part, colour
from assets.railway.layout import BRIDGE
from assets.railway.world_objects import WorldObjects
from assets.route.buildings import DARK, WHITE
from assets.route.lines import COAL_STAGE_M, TURNTABLE_LENGTH_M, AldValley
from assets.route.materials import BRICKWORK, SHEETING
from assets.route.structures import GALVANISED, GREEN, RED
from runactivity.formats.coordinates import quaternion
from runactivity.formats.shape_animation import Keys
from runactivity.formats.units import POUND
from runactivity.formats.writer import Node

WATER, COAL, DIESEL = 5, 6, 7
_CONCRETE, _STEEL, _TIMBER, _ASH = colour(0xA8A49A), colour(0x7C7F84), colour(0x5A4634), colour(0x2B2926)
_FRAMES = 3600


def turntable() -> Mesh:
    mesh, radius = Mesh(1200.0), TURNTABLE_LENGTH_M / 2
    rings = (
        ([(-0.3, radius + 0.8), (0.2, radius + 0.8), (0.2, radius), (0.05, radius)], _CONCRETE),
        ([(0.05, radius), (0.05, radius - 0.9)], _ASH),
        ([(0.05, radius - 0.9), (0.1, radius - 0.9), (0.1, radius - 1.05), (0.05, radius - 1.05)], _STEEL),
        ([(0.05, radius - 1.05), (0.05, 0.0)], _ASH),
    )
    for outline, paint in rings:
        mesh.lathe((0, 0, 0), (0, 1, 0), outline, paint, 48)
    _bridge(bridge := mesh.part(BRIDGE, (0, 0, 0)))
    turns = [(frame, *quaternion(-math.tau * frame / _FRAMES)) for frame in range(0, _FRAMES + 1, 50)]
    bridge.keys = Keys(np.array(turns), np.zeros((0, 4)))
    return mesh


def _bridge(bridge: Part) -> None:
    length = TURNTABLE_LENGTH_M - 0.3
    bridge.box((0, 0.13, 0), (4.6, 0.16, length), _TIMBER)
    for side in (-1, 1):
        bridge.box((side * 0.76, 0.265, 0), (0.08, 0.12, length), _STEEL)
        bridge.box((side * 2.35, 0.55, 0), (0.16, 1.0, length - 1), GREEN)
        bridge.box((side * 2.35, 1.07, 0), (0.36, 0.05, length - 1), GREEN)
        for z in np.linspace(1 - length / 2, length / 2 - 1, 11).tolist():
            bridge.box((side * 2.35, 0.55, z), (0.32, 1.0, 0.1), GREEN)
    bridge.box((3.3, 1.3, length / 2 - 2.6), (1.5, 2.2, 1.8), WHITE, SHEETING)


def water_crane() -> Mesh:
    mesh = Mesh(800.0)
    mesh.lathe(
        (0, -0.3, 0), (0, 1, 0), [(0, 0.35), (1.0, 0.35), (1.1, 0.17), (5.0, 0.15), (5.3, 0.25), (5.5, 0)], GREEN
    )
    mesh.tube((0, 4.6, 0), (0, 4.6, 2.6), 0.12, GREEN)
    mesh.tube((0, 4.6, 2.55), (0, 2.4, 2.55), 0.1, DARK)
    return mesh


def coal_stage() -> Mesh:
    mesh = Mesh(1000.0)
    mesh.box((0, 0.9, 0), (3.6, 2.4, 10.0), BRICKWORK, _ASH)
    for z in (-2.8, 0.2, 2.9):
        mesh.lathe((0, 2.1, z), (0, 1, 0), [(0, 1.7), (0.9, 0.7), (1.2, 0)], colour(0x141416), 7)
    return mesh


def diesel_pump() -> Mesh:
    mesh = Mesh(800.0)
    mesh.box((0, 0.0, 0), (1.2, 0.5, 8.0), _CONCRETE)
    mesh.box((0, 1.0, 3.0), (0.5, 1.6, 0.7), RED, WHITE)
    mesh.tube((0, 0.85, -3.5), (0, 0.85, 1.5), 0.6, GALVANISED)
    return mesh


DEPOT_SHAPES: dict[str, Callable[[], Mesh]] = {
    model.__name__: model for model in (turntable, water_crane, coal_stage, diesel_pump)
}


def place_supply_points(valley: AldValley, world: WorldObjects) -> None:
    points = (
        ("coal_stage", COAL, 120.0, valley.table_road, COAL_STAGE_M, 4.4),
        ("water_crane", WATER, 300.0, valley.table_road, COAL_STAGE_M, -3.0),
        ("diesel_pump", DIESEL, 40.0, valley.depot[0], 16_200, -3.4),
        ("water_crane", WATER, 300.0, valley.single, 7_992, -3.0),
        ("water_crane", WATER, 300.0, valley.single, 12_975, 3.0),
    )
    for shape, kind, kg_s, track, at_m, aside_m in points:
        fields = Node("SpeedRange", 0, 0), Node("PickupType", kind, 0), Node("PickupCapacity", 1e6, kg_s / POUND)
        world.place(shape, track.point(at_m, aside_m), track.pose(at_m).heading, 0.0, *fields, kind="Pickup")

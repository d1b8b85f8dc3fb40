"""The walls, windows and furniture around a driving desk."""

from dataclasses import dataclass

import numpy as np

from assets.cabs.artwork import SHADOW
from assets.cabs.model import CabModel, turn
from assets.cabs.plates import Plate, pipe
from assets.painting import shade

FLOOR_M, CEILING_M, SILL_M = -1.4, 0.72, -0.32
FRONT_M, BACK_M, HALF_WIDTH_M = 1.5, -0.85, 1.42
_RAKE_DEG = -14.0  # The windscreen leans in at the top.


@dataclass(frozen=True)
class Room:
    wall: int
    frame: int
    seat: int
    panes: int
    corner_m: float  # Of the windows.


def add_room(cab: CabModel, room: Room) -> None:
    middle_x, wall, frame = -cab.eye_m[0], cab.art.surface(room.wall), cab.art.plain(room.frame)
    lower = cab.art.surface(shade(room.wall, 0.62))
    height, depth, middle_z = CEILING_M - SILL_M, FRONT_M - BACK_M, (FRONT_M + BACK_M) / 2
    _add_windscreen(cab, room, cab.plate((middle_x, SILL_M, FRONT_M), _RAKE_DEG))
    cab.plate((middle_x, (FLOOR_M + SILL_M) / 2, FRONT_M)).picture(2 * HALF_WIDTH_M, SILL_M - FLOOR_M, lower, 0)
    for side in (-1, 1):
        x = middle_x + side * HALF_WIDTH_M
        for z, length, window in ((FRONT_M - 0.7, 1.4, (-0.42, 0.58)), (BACK_M + 0.475, 0.95, (-0.22, 0.22))):
            left, right = sorted(side * edge for edge in window)
            plate = cab.plate((x, SILL_M + height / 2 - 0.05, z), 0, side * 90)
            plate.wall(length, height + 0.1, wall, (left, -0.42, right, 0.3, room.corner_m), frame, cab.rubber)
        below = cab.plate((x, (FLOOR_M + SILL_M - 0.1) / 2, middle_z), 0, side * 90)
        below.picture(depth, SILL_M - 0.1 - FLOOR_M, lower, 0)
        below.moved(0, (SILL_M - 0.1 - FLOOR_M) / 2).slab(depth, 0.04, 0.02, frame)
        pipe(
            cab.body,
            [(x - side * away, -0.62, z) for away, z in ((0, -0.1), (0.06, -0.1), (0.06, -0.26), (0, -0.26))],
            0.009,
            cab.steel,
        )
        _add_seat(cab, (middle_x + side * max(cab.eye_m[0], 0.0)) if side > 0 else middle_x - 0.85, room.seat)
    cab.plate((middle_x, FLOOR_M, middle_z), 90).picture(2 * HALF_WIDTH_M, depth, cab.art.surface(0x34363A), 0)
    ceiling = cab.plate((middle_x, CEILING_M, middle_z), -90)
    ceiling.picture(2 * HALF_WIDTH_M, depth, cab.art.surface(0xE8E6DE), 0)
    ceiling.slab(0.5, 0.14, 0.035, cab.steel, 0.05, cab.art.plain(0xFFF8E4))
    back = cab.plate((middle_x, (FLOOR_M + CEILING_M) / 2, BACK_M), 0, 180)
    back.picture(2 * HALF_WIDTH_M, CEILING_M - FLOOR_M, wall, 0)
    for x, width, tall in ((0.0, 0.66, 1.9), (-0.84, 0.62, 1.1), (0.84, 0.62, 1.1)):
        back.moved(x).shadow(width, tall, 0.05)
        door = back.moved(x).slab(width, tall, 0.025, frame, 0.05, lower if x else wall)
        door.moved(width / 2 - 0.1, -0.05).slab(0.03, 0.14, 0.03, cab.steel)


def _add_windscreen(cab: CabModel, room: Room, sill: Plate) -> None:
    """`sill` is the middle of its bottom edge."""
    wall, frame, height = cab.art.surface(room.wall), cab.art.plain(room.frame), 1.09
    width = 2 * HALF_WIDTH_M / room.panes
    for x in (np.arange(room.panes) - (room.panes - 1) / 2) * width:
        pane = sill.moved(x, height / 2)
        left, right = -width / 2 + (0.06 if x > 0 else 0.13), width / 2 - (0.06 if x < 0 else 0.13)
        pane.wall(width, height, wall, (left, -0.49, right, 0.36, room.corner_m), frame, cab.rubber)
        pane.moved(0, 0.4).shadow(0.8 * width, 0.12, 0.06)
        pane.moved(0, 0.385, 0.02).slab(0.8 * width, 0.13, 0.012, cab.rubber, 0.02, cab.art.surface(0x2C3036))
        hub = sill.moved(x + right - 0.25 if room.panes > 1 else 0.45, 0.03, -0.08)
        arm = hub.on(cab.loose("EXTERNALWIPERS:0", hub))
        arm.moved(0, 0.22).slab(0.012, 0.46, 0.01, cab.black, 0.003)
        arm.moved(0.012, 0.52).slab(0.016, 0.5, 0.014, cab.rubber, 0.003)
        turn(arm.part, sill.axes[2], np.linspace(-87, 12, 7))
    sill.moved(0, 0.02).picture(2.4 * HALF_WIDTH_M, 0.06, SHADOW)


def _add_seat(cab: CabModel, x: float, colour: int) -> None:
    cloth = cab.art.surface(colour)
    cab.plate((x, FLOOR_M, -0.05), 90).turned([(0, 0.2), (0.03, 0.19), (0.04, 0.05), (0.5, 0.05)], cab.black)
    cab.plate((x, -0.92, -0.02), 90).slab(0.48, 0.48, 0.12, cloth, 0.09)
    cab.plate((x, -0.52, -0.38), 10, 180).slab(0.46, 0.62, 0.11, cloth, 0.1)

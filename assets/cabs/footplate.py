"""The steam engine's cab, with its boiler stretching away outside."""

import numpy as np

from assets.cabs.artwork import Face, Scale
from assets.cabs.handles import LEVER_FRAMES, add_ball, add_brake_valve, worked
from assets.cabs.instruments import Dial, add_dial, add_label, add_signal_repeater, colours
from assets.cabs.model import CabModel, slide, turn
from assets.cabs.plates import Plate, pipe
from assets.mesh import FULL_BRIGHT, GLOSSY, Paint
from runactivity.formats.vehicle import VehicleFile
from runactivity.formats.wagon import Cab3D

_MIDDLE_X, _FLOOR_M, _FRONT_M, _BACK_M, _HALF_WIDTH_M = -1.0, -1.45, 1.5, -0.7, 1.38
_BACKHEAD_M = 1.3
FOOTPLATE_SEAT = Cab3D(shape="steam.s", eye_m=(-_MIDDLE_X, 3.05, -5.05), direction_deg=(13.0, -15.0, 0.0))
_FACE = Face(0xE9E1C6, 0x181614)
_BRASS, _COPPER, _RED = 0xC9A244, 0xB4643A, 0xB0241C


def footplate(name: str, file: VehicleFile) -> CabModel:
    assert file.engine
    cab = CabModel(name, FOOTPLATE_SEAT)
    wall = cab.plate((_MIDDLE_X, -0.62, _FRONT_M))
    backhead = wall.slab(1.36, 1.72, _FRONT_M - _BACKHEAD_M, cab.black, 0.5, cab.art.surface(0x34353A, 0.03))
    wall.shadow(1.36, 1.72, 0.2)
    _add_gauges(cab, file.engine.steam.boiler_pa / 1e5)
    _add_backhead(cab, backhead)
    _add_driving_controls(cab, backhead, file.engine.cut_off.maximum if file.engine.cut_off else 1.0)
    _add_shelter(cab)
    _add_boiler(cab)
    return cab


def _metal(cab: CabModel, colour: int) -> Paint:
    return cab.art.plain(colour, GLOSSY)


def _add_gauges(cab: CabModel, boiler_bar: float) -> None:
    speed = Dial(Scale("", "km/h", 0, 140, 20, 4, 110), "KM_PER_HOUR", ("SPEEDOMETER",))
    boiler = Dial(Scale("BOILER", "bar", 0, 20, 4, 4, boiler_bar), "BAR", ("STEAM_PR",))
    chest = Dial(Scale("CHEST", "bar", 0, 20, 5, 5), "BAR", ("STEAMCHEST_PR",))
    vacuum = Dial(
        Scale("VACUUM", "inHg", 0, 30, 5, 5), "INCHES_OF_MERCURY", ("VACUUM_RESERVOIR_PRESSURE", "BRAKE_PIPE")
    )
    for dial, across_m, place, turn_deg in (
        (boiler, 0.23, (-0.68, 0.07, 1.16), -26),
        (speed, 0.21, (-0.16, -0.41, 1.3), -6),
        (vacuum, 0.19, (-0.42, -0.13, 1.2), -18),
        (chest, 0.16, (-0.45, 0.09, 1.24), -18),
    ):
        face, radius = cab.plate(place, -np.degrees(np.arctan2(place[1], place[2])) / 2, turn_deg), across_m / 2 + 0.012
        face.turned([(-0.06, radius), (0, radius)], _metal(cab, _BRASS), 32)
        add_dial(cab, face, dial, across_m, _FACE, _metal(cab, _BRASS), 0x141414, on_panel=False)
        foot = face.point(0, -radius, -0.03)
        pipe(
            cab.body,
            np.add(foot, [(0, 0, 0), (0, -0.08, 0), (-0.06, -0.16, _FRONT_M - foot[2])]),
            0.007,
            _metal(cab, _COPPER),
        )
    add_signal_repeater(cab, cab.plate((0.07, -0.4, 1.36), 8))


def _add_backhead(cab: CabModel, backhead: Plate) -> None:
    for x in np.linspace(-0.54, 0.54, 7):
        for y in np.linspace(-0.72, 0.42, 7):
            backhead.moved(x, y).turned([(0, 0.013), (0.007, 0.009), (0.009, 0)], cab.black, 6)
    for side, number in ((1, 1), (-1, 2)):
        _add_water_glass(cab, backhead.moved(side * 0.15 - 0.04, 0.5))
        feed = [
            (side * 0.1, 0.84, 0.03),
            (side * 0.52, 0.74, 0.05),
            (side * 0.62, 0.2, 0.05),
            (side * 0.62, -0.86, 0.05),
        ]
        pipe(cab.body, [backhead.point(*place) for place in feed], 0.02, _metal(cab, _COPPER))
        _add_wheel(cab, backhead.moved(side * 0.47, -0.08), f"STEAM_INJ{number}", f"INJECTOR {number}", 2)
        _add_wheel(cab, backhead.moved(side * 0.47, -0.32), f"WATER_INJECTOR{number}", f"WATER {number}", LEVER_FRAMES)
    _add_wheel(cab, backhead.moved(0.25, 0.02), "BLOWER", "BLOWER", LEVER_FRAMES)
    _add_wheel(cab, backhead.moved(-0.25, 0.02), "DAMPERS_FRONT", "DAMPER", LEVER_FRAMES)
    hole = backhead.moved(0, -0.4)
    hole.shadow(0.5, 0.4, 0.08)
    mouth = hole.slab(0.5, 0.38, 0.03, _metal(cab, 0x3A3632), 0.17)
    mouth.slab(0.4, 0.28, 0.004, cab.black, 0.14, cab.art.fire())
    for y in (-0.17, 0.17):
        mouth.moved(0, y).slab(0.8, 0.025, 0.035, _metal(cab, 0x55575C), 0.008)
    worked(cab, "FIREHOLE", LEVER_FRAMES, vertical=False, backward=False)
    for side in (1, -1):
        door = mouth.moved(side * 0.118, 0, 0.01)
        door = door.on(cab.moving(door))
        add_ball(
            door.slab(0.22, 0.31, 0.02, cab.black, 0.01, cab.art.surface(0x2A2826)).moved(-side * 0.06, 0, 0.03),
            0.022,
            cab.steel,
        )
        slide(door.part, side * backhead.axes[0], np.linspace(0, 0.2, LEVER_FRAMES))


def _add_water_glass(cab: CabModel, plate: Plate) -> None:
    plate.shadow(0.07, 0.28, 0.03)
    glass = plate.slab(0.07, 0.24, 0.04, _metal(cab, _BRASS), 0.008)
    glass.picture(0.044, 0.2, cab.art.plain(0xCFCBBE, FULL_BRIGHT))
    for y in (-0.14, 0.14):
        plate.moved(0, y).turned(
            [(0, 0.03), (0.05, 0.028), (0.056, 0.012), (0.08, 0.012), (0.082, 0)], _metal(cab, _BRASS), 10
        )
    cab.control(
        "gauge", "BOILER_WATER", style="LIQUID", is_vertical=True, runs_backward=True, positive=colours(0x3E86A8)
    )
    cab.marker(glass.moved(-0.014, -0.1, 0.001), "28:200")


def _add_wheel(cab: CabModel, plate: Plate, shows: str, text: str, frames: int) -> None:
    plate.shadow(0.07, 0.07, 0.035)
    plate.turned([(0, 0.036), (0.03, 0.032), (0.04, 0.012), (0.08, 0.01)], _metal(cab, _BRASS), 12)
    add_label(cab, plate.moved(0, -0.08, 0.075), text, 0.14, 0.028)
    worked(cab, shows, frames, vertical=False, backward=False)
    hub = plate.moved(lift=0.08)
    hub = hub.on(cab.moving(hub))
    turns = np.linspace(0, 2 * np.pi, 7)
    hub.turned([(0.008 * np.sin(each), 0.048 + 0.008 * np.cos(each)) for each in turns], _metal(cab, _RED), 18)
    hub.slab(0.09, 0.012, 0.006, _metal(cab, _RED), 0.003)
    hub.slab(0.012, 0.09, 0.006, _metal(cab, _RED), 0.003)
    add_ball(hub.moved(0, 0.048, 0.015), 0.012, _metal(cab, _BRASS))
    turn(hub.part, plate.axes[2], np.linspace(-60, 60, frames))


def _add_driving_controls(cab: CabModel, backhead: Plate, longest_cut_off: float) -> None:
    gland = backhead.moved(0, 0.3)
    gland.turned([(0, 0.085), (0.03, 0.08), (0.04, 0.04), (0.2, 0.035), (0.21, 0)], _metal(cab, _BRASS))
    worked(cab, "REGULATOR", LEVER_FRAMES)
    hub = gland.moved(lift=0.17)
    hub = hub.on(cab.moving(hub))
    hub.moved(0.24).slab(0.6, 0.04, 0.02, _metal(cab, _RED), 0.018)
    hub.moved(0.52).turned([(0, 0.014), (0.05, 0.014), (0.06, 0.02), (0.15, 0.022), (0.16, 0)], cab.steel)
    turn(hub.part, backhead.axes[2], np.linspace(16, -10, LEVER_FRAMES))

    stand = cab.plate((0.17, _FLOOR_M, 1.08), 90).slab(
        0.2, 0.42, 0.84, cab.black, 0.03, cab.art.surface(0x34353A, 0.03)
    )
    stand.picture(0.025, 0.34, cab.rubber)
    add_label(cab, stand.moved(-0.058, 0.1), "FORE", 0.07, 0.04)
    add_label(cab, stand.moved(-0.058, -0.1), "BACK", 0.07, 0.04)
    worked(cab, "CUTOFF", 31, scale=(-longest_cut_off, longest_cut_off))
    pivot = stand.moved(lift=-0.3)
    pivot = pivot.on(cab.moving(pivot))
    pivot.slab(0.016, 0.036, 0.4, _metal(cab, _RED), 0.006).turned(
        [(0, 0.011), (0.02, 0.017), (0.1, 0.019), (0.11, 0)], cab.steel
    )
    turn(pivot.part, stand.axes[0], np.linspace(24, -24, 31))

    for x, y, shows, text, size in (
        (-0.28, -0.58, "TRAIN_BRAKE", "VACUUM BRAKE", 1.15),
        (-0.06, -0.63, "ENGINE_BRAKE", "STEAM BRAKE", 0.85),
    ):
        top = cab.plate((x, _FLOOR_M, 1.1), 90).slab(0.15, 0.15, y - _FLOOR_M, cab.black, 0.04)
        add_brake_valve(cab, top, shows, _metal(cab, _BRASS), _RED, size)
        add_label(cab, cab.plate((x, y - 0.03, 1.024)), text, 0.13, 0.024)
    side = cab.plate((0.26, -0.38, 1.42), 0, 20)
    for y, shows, text in ((0.0, "CYL_COCKS", "COCKS"), (-0.14, "SANDERS", "SAND")):
        add_label(cab, side.moved(0, y - 0.05), text, 0.08, 0.026)
        _add_pull(cab, side.moved(0, y), shows)
    whistle = cab.plate((-0.26, 0.26, 1.1), -90, 180)
    whistle.turned([(-0.6, 0.009), (0.02, 0.009), (0.02, 0)], _metal(cab, _COPPER), 8)
    _add_pull(cab, whistle, "WHISTLE", 0.17)


def _add_pull(cab: CabModel, plate: Plate, shows: str, length_m: float = 0.05) -> None:
    worked(cab, shows, 2)
    rod = plate.on(cab.moving(plate))
    rod.turned([(-0.06, 0.005), (length_m, 0.005)], cab.steel, 8)
    add_ball(rod.moved(lift=length_m), 0.022, _metal(cab, _BRASS))
    slide(rod.part, plate.out, [0.0, 0.05])


def _add_shelter(cab: CabModel) -> None:
    cream, green, brass = cab.art.surface(0xCDBE98), cab.art.surface(0x244A36), _metal(cab, _BRASS)
    length, middle_z = _FRONT_M - _BACK_M, (_FRONT_M + _BACK_M) / 2
    for side in (-1, 1):
        left, right = sorted((side * 0.04, side * 0.61))
        front = cab.plate((_MIDDLE_X + side * _HALF_WIDTH_M / 2, 0.3, _FRONT_M))
        front.wall(_HALF_WIDTH_M, 1.3, cream, (left, -0.54, right, 0.13, 0.16), brass, cab.rubber)
        x = _MIDDLE_X + side * _HALF_WIDTH_M
        for z in (middle_z - length / 4, middle_z + length / 4):
            cab.plate((x, 0.1, z), 0, side * 90).wall(
                length / 2, 0.9, cream, (-0.42, -0.37, 0.42, 0.3, 0.08), brass, cab.rubber
            )
        cab.plate((x, (_FLOOR_M - 0.35) / 2, middle_z), 0, side * 90).picture(length, -0.35 - _FLOOR_M, green, 0)
        cab.plate((x - side * 0.22, -0.85, -0.1), 90).slab(0.4, 0.42, 0.05, cab.art.surface(0x7A5230, 0.06), 0.05)
    cab.plate((_MIDDLE_X, (_FLOOR_M - 0.35) / 2, _FRONT_M)).picture(2 * _HALF_WIDTH_M, -0.35 - _FLOOR_M, green, 0)
    cab.plate((_MIDDLE_X, _FLOOR_M, middle_z - 0.3), 90).picture(
        2 * _HALF_WIDTH_M, length + 0.6, cab.art.surface(0x5A4630, 0.1), 0
    )
    across, along = np.meshgrid(np.linspace(-1, 1, 11), (1.0, 0.0))
    roof = np.stack([_MIDDLE_X - _HALF_WIDTH_M * across, 0.92 - 0.38 * across**2, _BACK_M + length * along], axis=-1)
    cab.body.sheet(roof[::-1], cream.uvs(across / 2 + 0.5, along), cream)
    for z in np.linspace(_BACK_M, _FRONT_M - 0.4, 3):
        pipe(cab.body, roof[0] * (1, 1, 0) + (0, -0.01, z), 0.02, cab.black)


def _add_boiler(cab: CabModel) -> None:
    green, soot, brass = (_metal(cab, colour) for colour in (0x1D5236, 0x202022, _BRASS))
    axis = cab.plate((_MIDDLE_X, -0.42, _FRONT_M + 0.05), 0, 180)
    axis.turned([(0, 0.76), (6.5, 0.72)], green, 32)
    axis.turned([(6.5, 0.7), (6.5, 0.76), (6.55, 0.76), (8.2, 0.76)], soot, 32)
    for reach_m in (1.2, 2.5, 3.8, 5.1, 6.4):
        axis.turned([(reach_m, 0.77 - reach_m / 160), (reach_m + 0.06, 0.77 - reach_m / 160)], brass, 32)
    cab.plate((_MIDDLE_X, 0.25, 6.0), 90).turned([(0, 0.48), (0.15, 0.37), (0.42, 0.35), (0.55, 0.22), (0.6, 0)], brass)
    cab.plate((_MIDDLE_X, 0.28, 9.0), 90).turned(
        [(0, 0.36), (0.12, 0.24), (0.5, 0.24), (0.58, 0.31), (0.62, 0.2)], soot
    )
    cab.plate((_MIDDLE_X, -1.26, 5.6), 90).slab(2.75, 8.0, 0.06, cab.art.plain(0x202022), 0.02)
    for side in (-1, 1):
        rail = [(_MIDDLE_X + side * reach, -0.12, z) for reach, z in ((0.76, _FRONT_M + 0.1), (0.74, 5.0), (0.76, 9.5))]
        pipe(cab.body, rail, 0.016, cab.steel)

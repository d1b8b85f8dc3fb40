"""The cabs that have a driving desk: the two locomotives, the two units and the railcar."""

from dataclasses import dataclass

import numpy as np

from assets.cabs.artwork import SHADOW, Face, Scale
from assets.cabs.handles import add_brake_valve, add_button, add_desk_lever, add_switch
from assets.cabs.instruments import (
    AMBER,
    BLUE,
    GREEN,
    RED,
    WHITE,
    Dial,
    add_dial,
    add_figures,
    add_label,
    add_lamp,
    add_signal_repeater,
)
from assets.cabs.model import CabModel
from assets.cabs.plates import Plate
from assets.cabs.room import FLOOR_M, FRONT_M, HALF_WIDTH_M, SILL_M, Room, add_room
from assets.mesh import GLOSSY
from assets.painting import shade
from runactivity.formats.units import KPH
from runactivity.formats.vehicle import VehicleFile
from runactivity.formats.wagon import Cab3D

LOOK_DOWN_DEG = 12.0
_PANEL = (0.0, -0.375, 1.17)
_PANEL_M, _WING_M, _TALL_M, _WING_DEG = 0.9, 0.36, 0.3, 24.0
_DESK_Y, _DESK_FROM_M = -0.53, 0.56
_DARK, _PALE = Face(0x16181C, 0xF0F2EC), Face(0xE6DFC8, 0x1A1A1A)


@dataclass(frozen=True)
class Style:
    room: Room
    eye_x_m: float
    desk: int
    console: int
    panel: int
    face: Face
    rim: int
    needle: int
    grain: float = 0.0
    has_valves: bool = False  # Its brakes are worked by rotary valves, and not by levers.


STYLES = {
    "electric": Style(
        Room(0xB9C2C6, 0x8A959B, 0x7A2428, 2, 0.1), 0.6, 0x5E7686, 0x4A5A66, 0x24282E, _DARK, 0xB4B9BE, 0xFFD23C
    ),
    "diesel": Style(
        Room(0xA9B9A4, 0x6F8570, 0x4A3424, 2, 0.13),
        0.6,
        0x4C6B58,
        0x3B5446,
        0x2A2D2C,
        _DARK,
        0xB4B9BE,
        WHITE,
        has_valves=True,
    ),
    "emu_cab": Style(
        Room(0xCDD2D8, 0x3A3F46, 0x1C3F78, 1, 0.18),
        0.15,
        0x2B4F86,
        0x30343A,
        0x14171C,
        Face(0x081426, 0xE4EEF8),
        0x2A2E34,
        0x6CC8FF,
    ),
    "dmu_cab": Style(
        Room(0xD2CFC8, 0x55575C, 0x9A2824, 1, 0.14), 0.3, 0x85888C, 0x8E2622, 0x26282C, _DARK, 0x303236, 0xFF9A2E
    ),
    "railcar": Style(
        Room(0xE2D8BA, 0x7A5634, 0x2C6644, 2, 0.07),
        0.6,
        0x8A5C34,
        0x5E3C22,
        0x2F5A42,
        _PALE,
        0xC8A24A,
        0x181818,
        0.05,
        True,
    ),
}


def desk_seat(name: str, file: VehicleFile) -> Cab3D:
    eye_m = STYLES[name].eye_x_m, 2.8, file.wagon.size_m[2] / 2 - 2.6
    return Cab3D(shape=f"{name}.s", eye_m=eye_m, direction_deg=(LOOK_DOWN_DEG, 0.0, 0.0))


def desk_cab(name: str, file: VehicleFile) -> CabModel:
    cab, style = CabModel(name, desk_seat(name, file)), STYLES[name]
    console = cab.plate(_PANEL, LOOK_DOWN_DEG)
    _add_dials(cab, _add_panel(cab, style, console, _PANEL_M), style, file)
    left, right = (_add_panel(cab, style, _wing(cab, console, side), _WING_M) for side in (-1, 1))
    _add_switches(cab, left, file)
    _add_advice(cab, right, file)
    _add_levers(cab, _add_desk(cab, style), style, file)
    add_room(cab, style.room)
    return cab


def _wing(cab: CabModel, console: Plate, side: int) -> Plate:
    hinge = cab.plate(console.point(side * _PANEL_M / 2), LOOK_DOWN_DEG, side * _WING_DEG)
    return hinge.moved(side * _WING_M / 2)


def _add_panel(cab: CabModel, style: Style, plate: Plate, width_m: float) -> Plate:
    """A section of the console, under its hood. Returns its face."""
    casing = cab.art.plain(style.console)
    plate.moved(0, -0.02, -0.16).slab(width_m + 0.05, _TALL_M + 0.06, 0.154, casing, 0.02)
    face = plate.moved(lift=-0.006).slab(
        width_m - 0.022, _TALL_M - 0.012, 0.006, cab.black, 0.012, cab.art.surface(style.panel)
    )
    plate.moved(0, _TALL_M / 2 + 0.008, -0.16).slab(
        width_m + 0.05, 0.022, 0.195, cab.art.plain(shade(style.console, 0.62)), 0.011
    )
    face.moved(0, _TALL_M / 2).picture(1.1 * width_m, 0.05, SHADOW, 0.0008)
    for x in (-1, 1):
        for y in (-1, 1):
            screw = face.moved(x * (width_m / 2 - 0.026), y * (_TALL_M / 2 - 0.022))
            screw.turned([(0, 0.004), (0.002, 0.003), (0.0025, 0)], cab.steel, 8)
    return face


def _add_desk(cab: CabModel, style: Style) -> Plate:
    """Returns its top, with the origin under the foot of the console."""
    middle_x, depth = -cab.eye_m[0], FRONT_M - _DESK_FROM_M
    top = cab.art.surface(style.desk, style.grain)
    cab.plate((middle_x, _DESK_Y - 0.05, FRONT_M - depth / 2), 90).slab(2 * HALF_WIDTH_M, depth, 0.05, top, 0.04)
    shelf = cab.plate((middle_x, _DESK_Y, FRONT_M - 0.1), 90)
    shelf.slab(2 * HALF_WIDTH_M, 0.3, SILL_M - _DESK_Y, cab.art.plain(style.console), 0.04, cab.art.surface(0x2A2C30))
    for x in (middle_x - HALF_WIDTH_M + 0.3, middle_x + HALF_WIDTH_M - 0.15):
        cab.plate((x, FLOOR_M, 1.1), 90).slab(0.5, 0.8, _DESK_Y - 0.05 - FLOOR_M, cab.art.plain(style.console), 0.04)
    desk = cab.plate((0, _DESK_Y, 1.13), 90)
    desk.picture(1.9, 0.14, SHADOW, 0.0005)
    book = cab.plate((-1.0, _DESK_Y, 0.85), 90, -14)
    book.shadow(0.21, 0.29)
    page = book.slab(0.21, 0.29, 0.006, cab.art.plain(0x5A3E26), 0.008)
    page.moved(0, -0.01).picture(0.19, 0.25, cab.art.surface(0xE8E6DC, 0.06))
    page.moved(0, 0.125).slab(0.07, 0.03, 0.012, cab.steel, 0.006)
    return desk


def _add_dials(cab: CabModel, panel: Plate, style: Style, file: VehicleFile) -> None:
    assert file.engine and file.engine.max_speed_mps
    top_kph, is_electric = round(file.engine.max_speed_mps / KPH), file.engine.type == "Electric"
    top_kn = 20 * np.ceil((file.engine.max_force_n or 0) / 20e3) if file.wagon.passenger_capacity else 400
    fastest = 20 * (top_kph // 20 + 2)
    speed = Dial(Scale("", "km/h", 0, fastest, 20, 4, top_kph), "KM_PER_HOUR", ("SPEEDOMETER",))
    air = Dial(Scale("PIPE", "bar", 0, 12, 2, 4), "BAR", ("MAIN_RES", "BRAKE_PIPE"))
    cylinder = Dial(Scale("BRAKE", "bar", 0, 6, 1), "BAR", ("BRAKE_CYL",))
    effort = Dial(
        Scale("EFFORT", "kN", 0, top_kn, 100 if top_kn > 100 else 10, 4), "KILO_NEWTONS", ("TRACTION_BRAKING",)
    )
    supply = Dial(Scale("LINE", "kV", 0, 30, 10, 5), "KILOVOLTS", ("LINE_VOLTAGE",))
    if not is_electric:
        most = file.engine.diesel.max_rpm
        scale = Scale("ENGINE", "x100", 0, 1200 if most < 1200 else 2400, 200 if most < 1200 else 400, 2, most, 100)
        supply = Dial(scale, "RPM", ("RPM",))
    rim = cab.art.plain(style.rim, GLOSSY)
    face = add_dial(cab, panel.moved(0, -0.004), speed, 0.25, style.face, rim, style.needle)
    add_figures(cab, face.moved(0, -0.078), "SPEEDOMETER", 1.74, 0.034, WHITE, "KM_PER_HOUR")
    for x, dial in ((-0.356, cylinder), (-0.212, air), (0.212, effort), (0.356, supply)):
        add_dial(cab, panel.moved(x, 0.048), dial, 0.122, style.face, rim, style.needle)
    lamps = (
        ("FRICTION_BRAKING", "BRAKE", AMBER, 2),
        ("PENALTY_APP", "TRIPPED", RED, 2),
        ("ALERTER_DISPLAY", "ALERTER", AMBER, 3),
        ("OVERSPEED", "SPEED", RED, 2),
        ("WHEELSLIP", "SLIP", AMBER, 2),
        ("DOORS_DISPLAY", "DOORS", BLUE, 2) if file.wagon.passenger_capacity else ("SANDING", "SAND", BLUE, 2),
    )
    for x, lamp in zip((-0.375, -0.285, -0.195, 0.195, 0.285, 0.375), lamps, strict=True):
        add_lamp(cab, panel.moved(x, -0.07), *lamp)


def _add_switches(cab: CabModel, wing: Plate, file: VehicleFile) -> None:
    assert file.engine
    power = [("ORTS_PLAYER_DIESEL_ENGINE", "ENGINE"), ("ORTS_HELPERS_DIESEL_ENGINES", "OTHERS")]
    ready = ("ORTS_PLAYER_DIESEL_ENGINE_STATE", "RUNNING", GREEN, 3)
    if file.engine.type == "Electric":
        power = [("PANTOGRAPH", "PANTO"), ("ORTS_CIRCUIT_BREAKER_DRIVER_CLOSING_ORDER", "BREAKER")]
        ready = ("ORTS_CIRCUIT_BREAKER_STATE", "POWER", GREEN, 3)
    for x, switch in zip((-0.1, 0.0), power, strict=True):
        add_switch(cab, wing.moved(x, 0.075), *switch)
    add_lamp(cab, wing.moved(0.1, 0.075), *ready)
    add_switch(cab, wing.moved(-0.1, -0.035), "ORTS_CABLIGHT", "CAB LIGHT")
    add_switch(cab, wing.moved(0.0, -0.035), "WIPERS", "WIPERS")
    add_switch(cab, wing.moved(0.1, -0.035), "FRONT_HLIGHT", "LIGHTS", 3)


def _add_advice(cab: CabModel, wing: Plate, file: VehicleFile) -> None:
    assert file.engine
    add_signal_repeater(cab, wing.moved(-0.12, 0.045))
    add_label(cab, wing.moved(-0.12, -0.045), "SIGNAL")
    for x, shows, text, colour in ((-0.03, "SPEEDLIMIT", "LIMIT", WHITE), (0.075, "SPEEDLIM_DISPLAY", "NEXT", AMBER)):
        add_figures(cab, wing.moved(x, 0.088), shows, 1.74, 0.04, colour, "KM_PER_HOUR")
        add_label(cab, wing.moved(x, 0.05), text)
    add_figures(cab, wing.moved(0.022, 0.0), "CLOCK", 4.06, 0.036, GREEN)
    if file.wagon.passenger_capacity:
        add_switch(cab, wing.moved(-0.025, -0.06), "ORTS_LEFTDOOR", "L DOORS")
        add_switch(cab, wing.moved(0.075, -0.06), "ORTS_RIGHTDOOR", "R DOORS")
    elif file.engine.type == "Diesel":
        add_figures(cab, wing.moved(0.022, -0.06), "FUEL_GAUGE", 2.32, 0.032, WHITE, "LITRES")
        add_label(cab, wing.moved(0.022, -0.095), "FUEL, LITRES")
    else:
        add_switch(cab, wing.moved(0.022, -0.06), "PANTOGRAPH2", "PANTO 2")


def _add_levers(cab: CabModel, desk: Plate, style: Style, file: VehicleFile) -> None:
    assert file.engine and file.engine.throttle
    notches = len(file.engine.throttle.notches)
    add_desk_lever(cab, desk.moved(-0.3, -0.17), "THROTTLE", "POWER", 0x1B1C1F, notches or 21, tee=True)
    add_desk_lever(cab, desk.moved(-0.43, -0.17), "DIRECTION", "REVERSER", 0xE8E8E2, 3)
    if file.engine.dynamic_brake.max_force_n:
        add_desk_lever(cab, desk.moved(-0.56, -0.19), "DYNAMIC_BRAKE", "DYNAMIC", 0x2F6FC0)
    for x, shows, text, colour, size in (
        (0.33, "TRAIN_BRAKE", "TRAIN BRAKE", 0xC42A20, 1.0),
        (0.53, "ENGINE_BRAKE", "LOCO BRAKE", 0xD8A820, 0.75),
    ):
        if style.has_valves:
            add_brake_valve(cab, desk.moved(x, -0.14), shows, cab.art.plain(style.rim, GLOSSY), colour, size)
            add_label(cab, desk.moved(x, -0.285), text, 0.14, 0.04)
        else:
            add_desk_lever(cab, desk.moved(0.8 * x + 0.04, -0.17), shows, text, colour, tee=size == 1)
    buttons = (("RESET", "ALERTER", 0xE0B020), ("SANDERS", "SAND", 0x2F6FC0), ("HORN", "HORN", 0x2E9A50))
    for x, button in zip((-0.165, -0.06, 0.045), buttons, strict=True):
        add_button(cab, desk.moved(x, -0.17), *button)
    add_button(cab, desk.moved(0.16, -0.16), "EMERGENCY_BRAKE", "STOP", 0xD02018, 0.029)

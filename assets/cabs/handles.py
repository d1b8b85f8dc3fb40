"""What the driver works: levers, switches and buttons."""

import numpy as np

from assets.cabs.instruments import add_label
from assets.cabs.model import CabModel, slide, turn
from assets.cabs.plates import Plate
from assets.mesh import GLOSSY, Paint

LEVER_FRAMES = 21
_KINDS = {2: "twostate", 3: "tristate"}


def worked(
    cab: CabModel, shows: str, frames: int, vertical: bool = True, backward: bool = True, **keys: object
) -> None:
    """By default it increases as it is dragged up the screen."""
    style = "ONOFF" if frames == 2 else "NOT_SPRUNG"
    kind, grid = _KINDS.get(frames, "lever"), (frames, frames, 1)
    cab.control(
        kind, shows, style=style, grid=grid, is_vertical=vertical, runs_backward=backward, takes_mouse=True, **keys
    )


def add_ball(plate: Plate, radius: float, paint: Paint) -> None:
    turns = np.linspace(0, np.pi, 9)
    plate.turned([(-radius * np.cos(each), radius * np.sin(each)) for each in turns], paint)


def add_desk_lever(
    cab: CabModel, plate: Plate, shows: str, text: str, colour: int, frames: int = LEVER_FRAMES, tee: bool = False
) -> None:
    """It stands in a slot. Power and direction increase away from the driver, and brakes toward them."""
    is_brake, length = "BRAKE" in shows, 0.075 if frames == 3 else 0.1
    plate.shadow(0.085, 0.2)
    base = plate.slab(0.085, 0.2, 0.008, cab.steel, 0.012, cab.art.surface(0x3A3D42))
    base.picture(0.018, 0.15, cab.rubber)
    for mark in np.linspace(-0.06, 0.06, min(frames, 9)):
        base.moved(0.024, mark).picture(0.016, 0.004, cab.art.plain(0xE4E6E0))
    add_label(cab, plate.moved(0, -0.128), text, 0.115, 0.04)
    worked(cab, shows, frames, backward=not is_brake)
    pivot = plate.moved(lift=-0.07)
    pivot = pivot.on(cab.moving(pivot))
    pivot.turned([(0.06, 0.0075), (0.07 + length, 0.006)], cab.steel, 10)
    grip, paint = pivot.moved(lift=0.07 + length), cab.art.plain(colour, GLOSSY)
    if tee:
        bar = Plate(grip.part, grip.origin, grip.axes[[2, 1, 0]] * np.array([[-1], [1], [1]]))
        bar.turned([(-0.048, 0), (-0.046, 0.013), (-0.038, 0.018), (0.038, 0.018), (0.046, 0.013), (0.048, 0)], paint)
    else:
        add_ball(grip, 0.017 if frames == 3 else 0.025, paint)
    turn(pivot.part, plate.axes[0], np.linspace(30, -30, frames) * (-1 if is_brake else 1))


def add_brake_valve(cab: CabModel, plate: Plate, shows: str, body: Paint, colour: int, size: float = 1.0) -> None:
    """A drum with a handle that swings from left to right."""
    plate.shadow(0.1 * size, 0.1 * size, 0.03)
    drum = [(0, 0.062), (0.008, 0.06), (0.01, 0.05), (0.042, 0.048), (0.05, 0.04), (0.052, 0)]
    plate.turned([(lift * size, radius * size) for lift, radius in drum], body, 24)
    worked(cab, shows, LEVER_FRAMES, vertical=False, backward=False)
    hub = plate.moved(lift=0.052 * size)
    hub = hub.on(cab.moving(hub))
    hub.turned([(0, 0.022 * size), (0.018 * size, 0.02 * size), (0.024 * size, 0)], cab.steel)
    arm = Plate(hub.part, hub.point(lift=0.012 * size), np.array([plate.axes[0], plate.out, plate.axes[1]]))
    arm.turned([(0, 0.009 * size), (0.07 * size, 0.007 * size)], cab.steel, 10)
    grip = [(0.06, 0.008), (0.068, 0.014), (0.12, 0.018), (0.135, 0.014), (0.14, 0)]
    arm.turned([(reach * size, radius * size) for reach, radius in grip], cab.art.plain(colour, GLOSSY))
    turn(hub.part, plate.axes[2], np.linspace(55, -55, LEVER_FRAMES))


def add_switch(cab: CabModel, plate: Plate, shows: str, text: str, frames: int = 2) -> None:
    """A rotary switch, which points to the left when it is off."""
    plate.shadow(0.036, 0.036, 0.012)
    plate.turned([(0, 0.024), (0.004, 0.023), (0.005, 0)], cab.steel)
    add_label(cab, plate.moved(0, -0.039), text, 0.086)
    worked(cab, shows, frames, vertical=False, backward=False)
    knob = plate.on(cab.moving(plate))
    knob.turned([(0.004, 0.018), (0.012, 0.017), (0.014, 0)], cab.black)
    knob.slab(0.012, 0.048, 0.026, cab.black, 0.005).moved(0, 0.011).picture(0.005, 0.02, cab.art.plain(0xF2F4F0))
    turn(knob.part, plate.axes[2], np.linspace(-50, 50, frames))


def add_button(cab: CabModel, plate: Plate, shows: str, text: str, colour: int, radius: float = 0.019) -> None:
    plate.shadow(2 * radius, 2 * radius, 0.014)
    plate.turned([(0, radius + 0.007), (0.008, radius + 0.005), (0.008, 0)], cab.steel)
    add_label(cab, plate.moved(0, -radius - 0.034), text, 0.092, 0.036)
    worked(cab, shows, 2)
    cap = plate.on(cab.moving(plate))
    dome = [(0.0, radius), (0.018, radius), (0.022, 0.8 * radius), (0.025, 0)]
    cap.turned(dome, cab.art.plain(colour, GLOSSY))
    slide(cap.part, plate.out, [0.0, -0.011])

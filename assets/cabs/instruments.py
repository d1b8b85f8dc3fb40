"""What the driver reads: dials, figures and lamps."""

from dataclasses import dataclass

import numpy as np

from assets.cabs.artwork import Face, Scale
from assets.cabs.model import CabModel, slide, turn
from assets.cabs.plates import Plate
from assets.mesh import FULL_BRIGHT, Paint
from assets.painting import rgb, shade
from runactivity.formats.cab_view import Colour, Colours, DisplayState

RED, AMBER, GREEN, BLUE, WHITE = 0xFF3A2A, 0xFFB81E, 0x3CE064, 0x58B4FF, 0xF2F4F0
FIELD_CELLS = 3.48  # The width of the six figures within which a 3D cab's readings are justified.
TO_THE_RIGHT = 6
_BEHIND_M = -0.006  # A lamp that is out hides its lit face this far back.
_SIGNAL_LAMPS = ((RED, (0, 1)), (AMBER, (2, 3, 4, 5)), (GREEN, (6, 7)))


@dataclass(frozen=True)
class Dial:
    scale: Scale
    units: str
    needles: tuple[str, ...]  # The type that each shows. The last is the main one, and another is red.


def colours(colour: int) -> Colours:
    return Colours(count=1, colours=[Colour(rgb=tuple(rgb(colour).tolist()))])


def add_dial(
    cab: CabModel, plate: Plate, dial: Dial, across_m: float, face: Face, rim: Paint, needle: int, on_panel: bool = True
) -> Plate:
    """Returns its face."""
    radius, scale = across_m / 2, dial.scale
    if on_panel:
        plate.shadow(0.8 * across_m, 0.8 * across_m, 0.22 * across_m)
    rim_outline = [
        (0, radius + 0.011),
        (0.011, radius + 0.01),
        (0.016, radius + 0.005),
        (0.013, radius),
        (0.003, radius - 0.001),
    ]
    plate.turned(rim_outline, rim, 32)
    plate.disc(radius, cab.art.dial(scale, face, across_m), 0.003)
    for index, shows in enumerate(dial.needles):
        angles = scale.angles_deg[0] % 360, scale.angles_deg[1] % 360
        cab.control("dial", shows, style="NEEDLE", scale=(scale.low, scale.high), units=dial.units, angles_deg=angles)
        hub = plate.moved(lift=0.006 + 0.002 * index)
        hub = hub.on(cab.moving(hub))
        blade = np.array([(-0.04, -0.2), (0.04, -0.2), (0.04, 0.1), (0.012, 0.9), (-0.012, 0.9), (-0.04, 0.1)]) * radius
        hub.polygon(blade, cab.art.plain(needle if shows == dial.needles[-1] else 0xE03020, FULL_BRIGHT), 0.0)
        hub.turned([(0, 0.12 * radius), (0.003, 0.1 * radius), (0.004, 0)], cab.black, 12)
        turn(hub.part, plate.axes[2], np.linspace(*scale.angles_deg, 19))
    return plate.moved(lift=0.003)


def add_figures(
    cab: CabModel, plate: Plate, shows: str, cells: float, cell_m: float, colour: int, units: str = ""
) -> None:
    """A dark window, `cells` times as wide as its figures are high."""
    glass = plate.slab((cells + 0.35) * cell_m, 1.15 * cell_m, 0.002, cab.black, 0.004, cab.art.plain(0x07090A))
    if shows == "CLOCK":
        cab.control(
            "digitalclock",
            shows,
            style="24HOUR",
            decimals=1,
            colour=tuple(rgb(colour).tolist()),
            justification=TO_THE_RIGHT,
        )
    else:
        cab.control(
            "digital", shows, scale=(0, 99_999), units=units, positive=colours(colour), justification=TO_THE_RIGHT
        )
    cab.marker(glass.moved((cells / 2 - FIELD_CELLS) * cell_m, -cell_m / 2), f"{1000 * cell_m:.0f}")


def add_lamp(cab: CabModel, plate: Plate, shows: str, text: str, colour: int, frames: int = 2) -> None:
    """Lettered, and lit in every frame but the first."""
    width, height = 0.074, 0.036
    lens = plate.slab(width + 0.008, height + 0.008, 0.005, cab.black, 0.005)
    lens.picture(width, height, cab.art.label(text, width, height, shade(colour, 0.13), shade(colour, 0.45)))
    states = [DisplayState(flashes=frames > 2 and frame == 1, value=frame) for frame in range(frames)]
    cab.control("multistatedisplay", shows, grid=(frames, frames, 1), states=states)
    lit = lens.on(cab.moving(lens))
    lit.picture(width, height, cab.art.label(text, width, height, colour, 0x15110A), 0.002)
    slide(lit.part, plate.out, [_BEHIND_M, *[0.0] * (frames - 1)])


def add_signal_repeater(cab: CabModel, plate: Plate) -> None:
    """The next signal's aspect."""
    plate.shadow(0.05, 0.135)
    head = plate.slab(0.052, 0.138, 0.012, cab.black, 0.024, cab.rubber)
    cab.control("cabsignaldisplay", "ASPECT_DISPLAY")
    for y, (colour, aspects) in zip((-0.042, 0.0, 0.042), _SIGNAL_LAMPS, strict=True):
        lens = head.moved(0, y)
        lens.disc(0.017, cab.art.plain(shade(colour, 0.2)))
        lit = lens.on(cab.moving(lens))
        lit.disc(0.017, cab.art.plain(colour, FULL_BRIGHT), 0.002)
        slide(lit.part, plate.out, [0.0 if aspect in aspects else _BEHIND_M for aspect in range(8)])


def add_label(cab: CabModel, plate: Plate, text: str, width_m: float = 0.0, height_m: float = 0.021) -> None:
    width_m = width_m or 0.012 + 0.5 * height_m * len(text)
    plate.picture(width_m, height_m, cab.art.label(text, width_m, height_m, 0x16181B, 0xD4D8D2), 0.0015)

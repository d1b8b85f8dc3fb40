"""How each kind of control is drawn on a 2D cab."""

import math
from collections.abc import Callable
from typing import Any

from runactivity.formats.cab_view import CELLS_PER_POINT, CabControl, Colour, Colours
from runactivity.formats.problems import UnusableFile
from runactivity.viewer.cab import indications
from runactivity.viewer.cab.footplate import Reading
from runactivity.viewer.cab.indications import DARK, Instrument, Rgb
from runactivity.viewer.cab.pictures import Pictures
from runactivity.viewer.cab.readings import reading_of
from runactivity.viewer.cab.sprites import MOST_GLYPHS, WHITE, Cutting, Sheet, Sprites, text_width

Box = tuple[float, float, float, float]
_TALLEST_SHEET = 12_000
_CENTRED, _TO_THE_RIGHT = 1, 3


def simple_controls(control: CabControl) -> list[CabControl]:
    """A clock is three dials, and a screen is made of figures and a bar."""
    if control.kind == "dialclock":
        hands = (("HOUR", 12, control.hours), ("MINUTE", 60, control.minutes), ("SECOND", 60, control.seconds))
        return [
            CabControl(kind="dial", type=f"ORTS_{name}DIAL", scale=(0, top), **hand.given)
            for name, top, hand in hands
            if hand
        ]
    return _speed_screen(control) if control.kind == "screendisplay" and len(control.position) >= 4 else [control]


def _speed_screen(screen: CabControl) -> list[CabControl]:
    left, top, width, height = screen.box

    def part(kind: str, shows: str, box: Box, rgb: Rgb) -> CabControl:
        place = left + box[0] * width, top + box[1] * height, box[2] * width, box[3] * height
        colours, size = Colours(count=1, colours=[Colour(rgb=rgb)]), min(max(place[3] / 1.5, 1), 100)
        common: dict[str, Any] = {"where": screen.where, "units": screen.units or "KM_PER_HOUR", "scale": (0, 400)}
        return CabControl(kind=kind, type=shows, position=place, positive=colours, font_size=size, **common)

    return [
        part("gauge", "SPEEDLIMIT", (0.08, 0.6, 0.84, 0.1), (85, 85, 85)),
        part("gauge", "SPEEDOMETER", (0.08, 0.62, 0.84, 0.06), (220, 220, 220)),
        part("digital", "SPEEDOMETER", (0, 0.15, 1, 0.35), (255, 255, 255)),
        part("digital", "SPEEDLIMIT", (0, 0.76, 0.5, 0.16), (195, 195, 195)),
        part("digital", "SPEEDLIM_DISPLAY", (0.5, 0.76, 0.5, 0.16), (223, 223, 0)),
    ]


def needle_angle_deg(control: CabControl, share: float) -> float:
    """Clockwise from 12 o'clock."""
    (start, end), sense = control.angles_deg, -1 if control.runs_backward else 1
    sweep = sense * (end - start)
    return start + sense * (sweep if sweep > 0 else sweep % 360 or 360) * share


class FlatControls:
    def __init__(self, pictures: Pictures) -> None:
        self.sheet, self.sprites, self._pictures = Sheet(), Sprites(), pictures
        self.changes_with_lighting = False
        self._cuttings: dict[str, Cutting] = {}

    def instrument(self, control: CabControl) -> Instrument:
        read = reading_of(control)
        if read is None:
            raise UnusableFile(control.where, f"'{control.type}' is not a known type of cab control")
        if len(control.position) < 4:
            raise UnusableFile(control.where, "the control has no place and size")
        makers: dict[str, Callable[[CabControl, Reading], Instrument]] = {
            "dial": self._dial,
            "gauge": self._pointer if control.style == "POINTER" else self._bar,
            "digital": self._figures,
            "digitalclock": self._figures,
            "firebox": self._fire,
        }
        return makers.get(control.kind, self._frames)(control, read)

    def _picture(self, control: CabControl, name: str) -> Cutting:
        if name not in self._cuttings:
            picture = self._pictures.get(name, control.where)
            if self.sheet.height > _TALLEST_SHEET:
                raise UnusableFile(control.where, f"there is no room left for the picture {name}")
            self.changes_with_lighting |= any(version is not picture.versions[0] for version in picture.versions)
            self._cuttings[name] = self.sheet.add(picture.versions, picture.lit)
        return self._cuttings[name]

    def _put(self, place: int, cutting: Cutting, box: Box, colour: Rgb = WHITE) -> None:
        self.sprites.put(place, cutting, box[:2], (box[2], 0), (0, box[3]), colour)

    def _dial(self, control: CabControl, read: Reading) -> Instrument:
        needle, place = self._picture(control, control.graphic), self.sprites.reserve()
        left, top, _, height = control.box
        scale = min(1.0, height / needle.height)
        width, length, pivot = scale * needle.width, scale * needle.height, control.pivot
        x, y = left + width / 2, top + pivot

        def draw(share: float) -> None:
            angle = math.radians(needle_angle_deg(control, share))
            sine, cosine = math.sin(angle), math.cos(angle)
            corner = x - cosine * width / 2 + sine * pivot, y - sine * width / 2 - cosine * pivot
            self.sprites.put(place, needle, corner, (cosine * width, sine * width), (-sine * length, cosine * length))

        return Instrument(indications.share_of_scale(control, read), draw)

    def _bar(self, control: CabControl, read: Reading) -> Instrument:
        place = self.sprites.reserve()

        def draw(bar: tuple[float, float, Rgb]) -> None:
            self._put(place, self.sheet.plain, _stretch_of(control, bar[0], bar[1]), bar[2])

        return Instrument(indications.bar_shown(control, read), draw)

    def _pointer(self, control: CabControl, read: Reading) -> Instrument:
        pointer, place = self._picture(control, control.graphic), self.sprites.reserve()
        width, height = control.area[2] or pointer.width, control.area[3] or pointer.height

        def draw(share: float) -> None:
            left, top, across, down = _stretch_of(control, share, share)
            self._put(place, pointer, (left + (across - width) / 2, top + (down - height) / 2, width, height))

        return Instrument(indications.share_of_scale(control, read), draw)

    def _fire(self, control: CabControl, read: Reading) -> Instrument:
        fire, coal = (self._picture(control, name) for name in (control.graphic, control.coal_graphic))
        place, (left, top, width, height) = self.sprites.reserve(2), control.box

        def draw(share: float) -> None:
            heap = Cutting(coal.left, coal.top, coal.width, coal.height * share, coal.lit)
            self._put(place, Cutting(fire.left, fire.top, fire.width, fire.height), control.box)
            self._put(place + 1, heap, (left, top + height * (1 - share), width, height * share))

        return Instrument(indications.share_of_scale(control, read), draw)

    def _figures(self, control: CabControl, read: Reading) -> Instrument:
        place, (left, top, width, height) = self.sprites.reserve(MOST_GLYPHS), control.box
        cell, tilt = CELLS_PER_POINT * control.font_size, math.radians(control.tilt_deg)
        sine, cosine = math.sin(tilt), math.cos(tilt)
        across, down = (cell * cosine, -cell * sine), (cell * sine, cell * cosine)
        indent = {_CENTRED: 0.5, _TO_THE_RIGHT: 1.0}.get(control.justification, 0.0)

        def draw(shown: tuple[str, Rgb]) -> None:
            x, y = indent * (width - cell * text_width(shown[0])), (height - cell) / 2
            start = left + x * cosine + y * sine, top - x * sine + y * cosine
            self.sprites.write(place, self.sheet.font, shown[0], start, across, down, shown[1])

        return Instrument(indications.text_shown(control, read), draw)

    def _frames(self, control: CabControl, read: Reading) -> Instrument:
        picture, place = self._picture(control, control.graphic), self.sprites.reserve()
        _, columns, rows = indications.grid_of(control)
        first, (left, top, width, height) = picture.cell(0, columns, rows), control.box
        box = left, top, min(width, first.width), min(height, first.height)

        def draw(frame: int) -> None:
            if frame == DARK:
                self.sprites.clear(place)
            else:
                self._put(place, picture.cell(frame, columns, rows), box)

        return Instrument(indications.frame_shown(control, read), draw)


def _stretch_of(gauge: CabControl, start: float, end: float) -> Box:
    """The part of a gauge's box between two shares of its scale."""
    left, top, width, height = gauge.box
    near = 1 - end if gauge.runs_backward else start
    if gauge.is_vertical:
        return left, top + near * height, width, (end - start) * height
    return left + near * width, top, (end - start) * width, height

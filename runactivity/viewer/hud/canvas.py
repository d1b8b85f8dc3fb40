"""Painting: boxes, lines, text and buttons become the quads of one layer."""

import math
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from runactivity.jit import Floats
from runactivity.viewer.hud.glyphs import QUAD_FLOATS, Glyphs
from runactivity.viewer.hud.style import AMBER, BLACK, BODY, BUTTON, FAINT, LIT, ROW, WHITE, Colour, Face

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
Action = Callable[[], object]
Choice = tuple[str, Action]  # A button.
Point = tuple[float, float]
_pack = struct.Struct(f"{QUAD_FLOATS}f").pack
_HALF_CAPITAL = 0.365  # Of the font's size.


class Hotspot(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    action: Action
    name: str

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.left + self.width and self.top <= y < self.top + self.height


class Canvas:
    """In points, from the top left. Text is placed by the middle of its height."""

    def __init__(self, glyphs: Glyphs, pointer: Point | None = None) -> None:
        self._glyphs, self._scale, self.pointer = glyphs, glyphs.scale, pointer
        self.parts: list[bytes] = []
        self.hotspots: list[Hotspot] = []

    def quads(self) -> bytes:
        return b"".join(self.parts)

    def box(self, left: float, top: float, width: float, height: float, colour: Colour, radius: float = 0.0) -> None:
        s = self._scale
        size = max(round(width * s), width > 0), max(round(height * s), height > 0)
        self.parts.append(_pack(round(left * s), round(top * s), *size, 0, 0, radius * s, 0, *colour))

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        s = self._scale
        r = radius * s
        self.parts.append(_pack(x * s - r, y * s - r, 2 * r, 2 * r, 0, 0, r, 0, *colour))

    def line(self, start: Point, end: Point, thickness: float, colour: Colour) -> None:
        s, across, down = self._scale, end[0] - start[0], end[1] - start[1]
        width, height = (math.hypot(across, down) + thickness) * s, thickness * s
        left, top = (start[0] + across / 2) * s - width / 2, (start[1] + down / 2) * s - height / 2
        self.parts.append(_pack(left, top, width, height, 0, 0, height / 2, math.atan2(down, across), *colour))

    def lines(self, starts: Floats, ends: Floats, thickness: float, colours: Colour | Floats) -> None:
        """Many at once. One with no length is a disc."""
        quads, (across, down) = np.zeros((len(starts), QUAD_FLOATS), np.float32), (ends - starts).T
        quads[:, 2], quads[:, 3], quads[:, 6] = np.hypot(across, down) + thickness, thickness, thickness / 2
        quads[:, :2] = (starts + ends - quads[:, 2:4]) / 2
        quads[:, :7] *= self._scale
        quads[:, 7], quads[:, 8:] = np.arctan2(down, across), colours
        self.parts.append(quads.tobytes())

    def bar(self, left: float, middle: float, width: float, share: float, colour: Colour, height: float = 4.0) -> None:
        self.box(left, middle - height / 2, width, height, LIT, height / 2)
        self.box(left, middle - height / 2, width * min(max(share, 0.0), 1.0), height, colour, height / 2)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: Colour = WHITE,
        face: Face = BODY,
        align: float = LEFT,
        most: float = math.inf,
    ) -> None:
        s = self._scale
        baseline = (y + _HALF_CAPITAL * face.size) * s
        self.parts.append(self._glyphs.placed(text, face, most * s, round(x * s), round(baseline), align, colour))

    def width_of(self, text: str, face: Face = BODY) -> float:
        return self._glyphs.line(text, face, math.inf)[1] / self._scale

    def wrap(self, text: str, width: float, face: Face = BODY) -> list[str]:
        return self._glyphs.wrapped(text, face, width * self._scale)

    def paragraph(self, left: float, top: float, width: float, text: str, colour: Colour = WHITE) -> float:
        """Returns where it ends."""
        for line in self.wrap(text, width):
            self.text(left, top + ROW / 2, line, colour, most=width)
            top += ROW if line else ROW / 2
        return top

    def hotspot(self, left: float, top: float, width: float, height: float, action: Action, name: str) -> bool:
        """Makes a place that can be clicked, and says whether the pointer is on it."""
        self.hotspots.append(Hotspot(left, top, width, height, action, name))
        return self.pointer is not None and self.hotspots[-1].holds(*self.pointer)

    def button(self, left: float, top: float, width: float, label: str, action: Action, chosen: bool = False) -> None:
        under_pointer = self.hotspot(left, top, width, BUTTON, action, label)
        self.box(left, top, width, BUTTON, AMBER if chosen else LIT if under_pointer else FAINT, 5)
        ink = BLACK if chosen else WHITE
        self.text(left + width / 2, top + BUTTON / 2, label, ink, align=CENTRE, most=width - 6)

    def buttons(self, left: float, top: float, width: float, choices: Sequence[Choice], chosen: int = -1) -> float:
        """A row of them, sharing the width. Returns where it ends."""
        pitch = (width + 4) / len(choices)
        for index, (label, action) in enumerate(choices):
            self.button(left + index * pitch, top, pitch - 4, label, action, index == chosen)
        return top + BUTTON

"""One image that holds all that is painted in a cab: surfaces, dial faces, labels and lamps."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from assets.mesh import FULL_BRIGHT, LIT, Paint
from assets.painting import OVERSAMPLING, Canvas, Panel, Pixels, noise, rgb, shade, texture_of
from runactivity.formats.texture import Texture

SIDE = 1024
SHADOW = Paint("shadow.ace")
_PIXELS_PER_M = 1500
_TALLEST_TEXT_M = 0.019
_MARGIN = 3
_SURFACE_PX = 96


@dataclass(frozen=True)
class Scale:
    """What a dial's face shows. Angles are clockwise from 12 o'clock."""

    caption: str
    units: str
    low: float
    high: float
    numbered: float  # The step between numbers.
    ticks: int = 2  # To each such step.
    red_from: float = math.inf
    divisor: float = 1.0  # Of the numbers, where they would be too long.
    angles_deg: tuple[float, float] = (-135.0, 135.0)

    def angle_deg(self, value: float) -> float:
        start, end = self.angles_deg
        return start + (end - start) * (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Face:
    ground: int
    ink: int


class Artwork:
    def __init__(self, image: str) -> None:
        self.image, self._canvas = image, Canvas(SIDE, 0x202224)
        self._shelves: list[list[int]] = []  # Each one's top, height and filled width.
        self.plain, self.surface, self.label = cache(self._plain), cache(self._surface), cache(self._label)

    def texture(self) -> Texture:
        return self._canvas.texture()

    def _room(self, width: int, height: int) -> tuple[int, int]:
        fitting = [shelf for shelf in self._shelves if height <= shelf[1] and shelf[2] + width <= SIDE]
        top = sum(shelf[1] for shelf in self._shelves)
        if top + height <= SIDE and not any(shelf[1] < 1.7 * height for shelf in fitting):
            self._shelves.append([top, height, 0])
            fitting.append(self._shelves[-1])
        shelf = min(fitting, key=lambda shelf: shelf[1])
        shelf[2] += width
        return shelf[2] - width, shelf[0]

    def _tile(self, size: tuple[int, int], lighting: int, paint: Callable[[Panel], None]) -> Paint:
        """The painter is given a panel that is 2 units high, with its origin in the middle."""
        width, height = (side + 2 * _MARGIN for side in size)
        left, top = self._room(width, height)
        box = np.array([left, top, left + width, top + height])
        with Panel(self._canvas, tuple(box / SIDE), *np.array([-width, width, -height, height]) / size[1]) as panel:
            paint(panel)
        return Paint(self.image, tuple((box + _MARGIN * np.array([1, 1, -1, -1])) / SIDE), lighting=lighting)

    def _plain(self, colour: int, lighting: int = LIT) -> Paint:
        left, top, _, _ = self._tile((2, 2), lighting, lambda panel: panel.band(-9, 9, colour)).box
        return Paint(self.image, (left + 1 / SIDE, top + 1 / SIDE) * 2, lighting=lighting)

    def _surface(self, colour: int, grain: float = 0.0) -> Paint:
        """Darker toward its edges, as light is in corners. `grain` streaks it like wood or worn metal."""
        edge = 1 - 0.2 * np.abs(np.linspace(-1, 1, _SURFACE_PX)) ** 4
        mottle = 1 + 0.008 * noise(_SURFACE_PX, 14, colour) + grain * noise(_SURFACE_PX, 1.5, 1, 30).T
        return self._pasted(rgb(colour) * (edge[:, None] * edge * mottle)[..., None], LIT)

    def fire(self) -> Paint:
        """White-hot coals under tongues of flame."""
        heat = (
            np.linspace(0.3, 0.8, _SURFACE_PX)[:, None]
            + 0.12 * noise(_SURFACE_PX, 6, 2, 4)
            + 0.04 * noise(_SURFACE_PX, 2, 3)
        )
        return self._pasted(255 * (3 * heat[..., None] - np.array([0.1, 1.0, 2.0])), FULL_BRIGHT)

    def _pasted(self, pixels: Pixels, lighting: int) -> Paint:
        paint = self._tile((_SURFACE_PX - 2 * _MARGIN,) * 2, lighting, lambda panel: None)
        tile = Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).resize((_SURFACE_PX * OVERSAMPLING,) * 2)
        left, top = (round(share * SIDE - _MARGIN) * OVERSAMPLING for share in paint.box[:2])
        self._canvas.image.paste(tile, (left, top))
        return paint

    def _label(self, text: str, width_m: float, height_m: float, ground: int, ink: int) -> Paint:
        lines = text.split("\n")

        def paint(panel: Panel) -> None:
            panel.band(-9, 9, ground)
            size = min(
                1.6 / len(lines), 2 * _TALLEST_TEXT_M / height_m, 3.1 * width_m / height_m / max(1, *map(len, lines))
            )
            for row, line in enumerate(lines):
                panel.text(0, 1.05 * size * ((len(lines) - 1) / 2 - row), line, size, ink)

        return self._tile((round(width_m * _PIXELS_PER_M), round(height_m * _PIXELS_PER_M)), FULL_BRIGHT, paint)

    def dial(self, scale: Scale, face: Face, across_m: float) -> Paint:
        def at(value: float, radius: float) -> tuple[float, float]:
            angle = math.radians(scale.angle_deg(value))
            return radius * math.sin(angle), radius * math.cos(angle)

        def paint(panel: Panel) -> None:
            panel.band(-9, 9, shade(face.ground, 0.55))
            for ring in range(1, 7):
                panel.disc(0, -0.006 * ring, 1.02 - 0.018 * ring, shade(face.ground, 0.55 + 0.075 * ring))
            if scale.red_from < scale.high:
                panel.line([at(value, 0.9) for value in np.linspace(scale.red_from, scale.high, 12)], 0.08, 0xD02820)
            steps = round((scale.high - scale.low) / scale.numbered)
            size = min(0.04 / across_m, 0.3 if scale.high < 100 else 0.22)
            for tick, value in enumerate(np.linspace(scale.low, scale.high, steps * scale.ticks + 1)):
                is_major = tick % scale.ticks == 0
                panel.line(
                    [at(value, 0.8 if is_major else 0.87), at(value, 0.95)], 0.034 if is_major else 0.016, face.ink
                )
                if is_major:
                    panel.text(*at(value, 0.62), f"{value / scale.divisor:g}", size, face.ink)
            panel.text(0, 0.3, scale.units, 0.72 * size, face.ink)
            panel.text(0, -0.7, scale.caption, 0.66 * size, face.ink)

        return self._tile((round(across_m * 1350),) * 2, FULL_BRIGHT, paint)


def shadow_texture() -> Texture:
    """A soft patch, laid under whatever stands on a surface."""
    inward = (1 - np.abs(np.linspace(-1, 1, 64))) / 0.62
    along = np.sin(np.pi / 2 * inward.clip(0, 1)) ** 2
    return texture_of(np.zeros((64, 64, 3)), 0.6 * along[:, None] * along)

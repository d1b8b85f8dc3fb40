"""Painting textures in metres, and the noise that keeps them from looking flat."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from runactivity.formats.texture import Texture

Pixels = NDArray[Any]  # Floats, single or double as they come. Colours run from 0 to 255.
OVERSAMPLING = 2


def rgb(colour: int) -> Pixels:
    return np.array([colour >> 16, colour >> 8 & 255, colour & 255], np.float32)


def shade(colour: int, factor: float) -> int:
    red, green, blue = (rgb(colour) * factor).clip(0, 255).astype(int).tolist()
    return red << 16 | green << 8 | blue


def noise(side: int, feature_px: float, seed: int, stretch: float = 1.0) -> Pixels:
    """A field that tiles, with a standard deviation of 1. `stretch` draws its features out downward."""
    down, across = np.fft.fftfreq(side)[:, None] * stretch, np.fft.rfftfreq(side)
    spectrum = np.fft.rfft2(np.random.default_rng(seed).standard_normal((side, side), np.float32))
    field = np.fft.irfft2(spectrum * np.exp(-((down**2 + across**2) * feature_px**2) * 2).astype(np.float32))
    return ((field - field.mean()) / field.std()).astype(np.float32)


def texture_of(colours: Pixels, alpha: Pixels | None = None, alpha_bits: int = 8) -> Texture:
    """`alpha` runs from 0 to 1."""
    image = Image.fromarray(colours.clip(0, 255).astype(np.uint8))
    if alpha is None:
        return opaque_texture(image)
    image.putalpha(_mask(alpha))
    return Texture(np.asarray(image), alpha_bits)


def opaque_texture(image: Image.Image) -> Texture:
    return Texture(np.asarray(image.convert("RGBA")), 0)


def wash(image: Image.Image, colour: int, share: Pixels) -> None:
    """Lays a colour over each pixel, by a share that runs from 0 to 1."""
    image.paste(_ink(colour), mask=_mask(share))


def _mask(share: Pixels) -> Image.Image:
    return Image.fromarray((255 * share).clip(0, 255).astype(np.uint8))


class Canvas:
    """A square image, drawn large and reduced at the end to smooth its edges. With no colour it is transparent."""

    def __init__(self, side: int, colour: int | None = 0x808080) -> None:
        size = (side * OVERSAMPLING,) * 2
        self.image = Image.new("RGBA", size) if colour is None else Image.new("RGB", size, _ink(colour))

    def pixels(self) -> Pixels:
        return np.asarray(self.image.reduce(OVERSAMPLING), np.float32)

    def texture(self, dirt: int = 0, share: Pixels | None = None) -> Texture:
        image = self.image.reduce(OVERSAMPLING)
        if share is not None:
            wash(image, dirt, share)
        return opaque_texture(image)


class Panel:
    """A rectangle of a canvas that shows from `left` to `right` and `bottom` to `top`, in metres."""

    def __init__(
        self, canvas: Canvas, box: tuple[float, ...], left: float, right: float, bottom: float, top: float
    ) -> None:
        self._canvas = canvas
        self._corners = [round(share * canvas.image.width) for share in box]
        self._image = canvas.image.crop((self._corners[0], self._corners[1], self._corners[2], self._corners[3]))
        self._draw = ImageDraw.Draw(self._image)
        self.left, self.right, self.bottom, self.top = left, right, bottom, top
        self._scale = self._image.width / (right - left), self._image.height / (top - bottom)

    def __enter__(self) -> "Panel":
        return self

    def __exit__(self, *_: object) -> None:
        self._canvas.image.paste(self._image, (self._corners[0], self._corners[1]))

    def band(self, low: float, high: float, colour: int) -> None:
        self.rectangle(self.left, low, self.right, high, colour)

    def rectangle(self, x0: float, y0: float, x1: float, y1: float, colour: int, radius: float = 0.0) -> None:
        self._draw.rounded_rectangle(self._box(x0, y0, x1, y1), radius * min(self._scale), _ink(colour))

    def disc(self, x: float, y: float, radius: float, colour: int) -> None:
        self._draw.ellipse(self._box(x - radius, y - radius, x + radius, y + radius), _ink(colour))

    def polygon(self, corners: list[tuple[float, float]], colour: int) -> None:
        self._draw.polygon([self._pixel(x, y) for x, y in corners], _ink(colour))

    def line(self, points: list[tuple[float, float]], width: float, colour: int) -> None:
        self._draw.line([self._pixel(x, y) for x, y in points], _ink(colour), max(round(width * min(self._scale)), 1))

    def text(self, x: float, y: float, text: str, height: float, colour: int) -> None:
        font = ImageFont.load_default(max(round(height * self._scale[1]), 1))
        self._draw.text(
            self._pixel(x, y), text, _ink(colour), font, anchor="mm", stroke_width=round(height * self._scale[1] / 50)
        )

    def window(self, x0: float, y0: float, x1: float, y1: float, frame: int, radius: float = 0.1) -> None:
        """Glass that mirrors the sky toward its top."""
        self.rectangle(x0 - 0.04, y0 - 0.04, x1 + 0.04, y1 + 0.04, frame, radius + 0.03 * (radius > 0))
        left, top, right, bottom = (round(edge) for edge in self._box(x0, y0, x1, y1))
        size = max(right - left, 1), max(bottom - top, 1)
        upper, lower = rgb(0x5F7B92), rgb(0x141C24)
        column = upper + (lower - upper) * np.linspace(0, 1, size[1])[:, None, None] ** 0.6
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *size), radius * min(self._scale), 255)
        self._image.paste(Image.fromarray(column.astype(np.uint8)).resize(size), (left, top), mask)

    def louvres(self, x0: float, y0: float, x1: float, y1: float, colour: int) -> None:
        self.rectangle(x0, y0, x1, y1, shade(colour, 0.3), 0.03)
        for y in np.arange(y0 + 0.04, y1 - 0.04, 0.09):
            self.rectangle(x0 + 0.03, y, x1 - 0.03, y + 0.04, shade(colour, 0.85))

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.left) * self._scale[0], (self.top - y) * self._scale[1]

    def _box(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
        return (*self._pixel(min(x0, x1), max(y0, y1)), *self._pixel(max(x0, x1), min(y0, y1)))


def _ink(colour: int) -> tuple[int, int, int, int]:
    return colour >> 16, colour >> 8 & 255, colour & 255, 255

"""Letters drawn at the screen's own resolution into one texture, and lines of text made of them."""

import math
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray
from PIL import ImageFont

from runactivity.viewer.hud.style import BODY, HEADING, SMALL, STRONG, Colour, Face

Quads = NDArray[np.float32]  # A row for each: left, top, width, height; u, v, corner radius, angle; colour.
QUAD_FLOATS, QUAD_BYTES = 12, 48
IS_LETTER = -1.0  # In place of a corner radius.
KEY_START, KEY_END = "⟦⟧"  # What stands between these is drawn as a key.
_COMMON = "".join(map(chr, range(32, 127))) + "…·°²\N{MULTIPLICATION SIGN}\N{MINUS SIGN}▲▼◀▶●◆✓"


class Glyph(NamedTuple):
    advance: float
    quad: tuple[float, ...]


class Glyphs:
    """Everything here is in pixels."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self._pixels = np.zeros((1024 * math.ceil(scale / 1.6),) * 2, np.uint8)
        self._left = self._top = self._row_height = 0
        self._changed = True
        self.texture = p3d.Texture("glyphs")
        self.texture.setup_2d_texture(*self._pixels.shape, p3d.Texture.T_unsigned_byte, p3d.Texture.F_red)
        self._glyph, self._font = cache(self._draw), cache(self._open)
        self.line = lru_cache(4096)(self._line)
        self.placed = lru_cache(8192)(self._placed)
        self.wrapped = lru_cache(256)(self._wrapped)

    def prepare(self, text: str) -> None:
        """Draws the usual letters and these now, so that no window has to when it first appears."""
        for face in (SMALL, BODY, STRONG, HEADING):
            for letter in set(_COMMON + _printable(text)):
                self._glyph(letter, face)

    def send(self) -> None:
        if self._changed:
            self.texture.set_ram_image(self._pixels.data.cast("B"))
            self._changed = False

    def _line(self, text: str, face: Face, most: float = math.inf) -> tuple[Quads, float]:
        """Its quads, from the start of its baseline, and its width. What is too long ends in an ellipsis."""
        text = _printable(text[:400])
        glyphs = [self._glyph(letter, face) for letter in text]
        if sum(glyph.advance for glyph in glyphs) > most:
            dots = self._glyph("…", face)
            ends = np.cumsum([glyph.advance for glyph in glyphs])
            glyphs = [*glyphs[: ends.searchsorted(most - dots.advance, "right")], dots]
        rows, width = [], 0.0
        size, key_from = round(face.size * self.scale), 0
        for letter, (advance, quad) in zip(text, glyphs, strict=False):
            if quad:
                rows.append((round(width) + quad[0], *quad[1:]))
            elif letter == KEY_START:
                key_from = round(width)
            elif letter == KEY_END:  # The cap takes the text's colour, faintly.
                cap = key_from, -size, round(width + advance) - key_from, round(1.35 * size)
                rows.append((*cap, 0, 0, size / 4, 0, 0, 0, 0, -0.78))
            width += advance
        return np.array(rows, np.float32).reshape(-1, QUAD_FLOATS), width

    def _placed(self, text: str, face: Face, most: float, x: float, y: float, align: float, colour: Colour) -> bytes:
        quads, width = self.line(text, face, most)
        shift = np.array((round(x - align * width), round(y), 0, 0, 0, 0, 0, 0, *colour), np.float32)
        return (quads + shift).tobytes()

    def _wrapped(self, text: str, face: Face, width: float) -> list[str]:
        lines, space = [], self._glyph(" ", face).advance
        for paragraph in text.splitlines():
            words: list[str] = []
            used = 0.0
            for word in filter(None, paragraph.expandtabs(1).split(" ")):
                needs = sum(self._glyph(letter, face).advance for letter in word)
                if words and used + needs > width:
                    lines.append(" ".join(words))
                    words, used = [], 0.0
                words.append(word)
                used += needs + space
            lines.append(" ".join(words))
        return lines

    def _open(self, face: Face) -> Any:
        """DejaVu Sans, from matplotlib's folder. Importing matplotlib to ask for it would take half a second."""
        package = find_spec("matplotlib")
        assert package and package.origin
        path = Path(package.origin).parent / f"mpl-data/fonts/ttf/DejaVuSans{'-Bold' * face.bold}.ttf"
        return ImageFont.truetype(path, round(face.size * self.scale), layout_engine=ImageFont.Layout.BASIC)

    def _draw(self, letter: str, face: Face) -> Glyph:
        if letter in (KEY_START, KEY_END):
            return Glyph(0.45 * face.size * self.scale, ())
        font = self._font(face)
        mask, (left, top) = font.getmask2(letter, "L", anchor="ls")
        width, height = mask.size
        if self._left + width > len(self._pixels):
            self._left, self._top, self._row_height = 0, self._top + self._row_height, 0
        if not width * height or self._top + height > len(self._pixels):
            return Glyph(font.getlength(letter), ())
        u, v = self._left, self._top
        self._pixels[v : v + height, u : u + width] = np.frombuffer(bytes(mask), np.uint8).reshape(height, width)
        self._left, self._row_height, self._changed = u + width, max(self._row_height, height), True
        return Glyph(font.getlength(letter), (left, top, width, height, u, v, IS_LETTER, 0, 0, 0, 0, 0))


def _printable(text: str) -> str:
    """With accents joined to their letters, and control codes as spaces."""
    text = unicodedata.normalize("NFC", text)
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)

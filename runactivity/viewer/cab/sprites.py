"""The flat pieces of a cab: pictures, needles, bars and figures, all cut from one sheet and drawn in one call."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import panda3d.core as p3d
from PIL import Image, ImageDraw, ImageFont

from runactivity.jit import Bytes
from runactivity.viewer.cab.indications import Rgb
from runactivity.viewer.quads import quads
from runactivity.viewer.shaders import shader
from runactivity.viewer.uniforms import PoseBuffer

Vector = tuple[float, float]
WHITE: Rgb = (1.0, 1.0, 1.0)
# What is opaque is drawn before the world, which is then spared all the pixels behind it. The rest comes after.
BEFORE_WORLD, AFTER_WORLD = p3d.BitMask32.bit(0), p3d.BitMask32.bit(1)
ALWAYS_LIT = 0b111
GLYPHS = "0123456789: .-ap"  # Four by four, as a 3D cab's own font is laid out.
MOST_GLYPHS = 8
ADVANCE = 0.58  # Of a glyph's cell.
_SHEET_WIDTH, _GAP = 2048, 2


@dataclass(frozen=True, slots=True)
class Cutting:
    """A rectangle of the sheet, in pixels."""

    left: float
    top: float
    width: float
    height: float
    lit: int = ALWAYS_LIT  # A bit for each lighting in which it is drawn as it is, and not dimmed.

    def cell(self, index: int, columns: int, rows: int) -> "Cutting":
        width, height = self.width // columns, self.height // rows
        row, column = divmod(min(index, columns * rows - 1), columns)
        return Cutting(self.left + column * width, self.top + row * height, width, height, self.lit)


@cache
def _font_picture() -> Bytes:
    side = 64
    image = Image.new("L", (4 * side, 4 * side))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(0.92 * side)
    for index, glyph in enumerate(GLYPHS):
        draw.text(((index % 4 + 0.5) * side, (index // 4 + 0.82) * side), glyph, 255, font, "ms", stroke_width=1)
    return np.dstack([np.full((*image.size, 3), 255, np.uint8), np.asarray(image)])


class Sheet:
    """Packs pictures in rows. Each has a version for every lighting, all at the same place."""

    def __init__(self) -> None:
        self._placed: list[tuple[Cutting, Sequence[Bytes]]] = []
        self._x = self._y = self._row_height = self._width = 0
        self.font = self.add([_font_picture()])
        self.plain = self.add([np.full((4, 4, 4), 255, np.uint8)])

    def add(self, versions: Sequence[Bytes], lit: int = ALWAYS_LIT) -> Cutting:
        height, width = versions[0].shape[:2]
        if self._x + width > max(_SHEET_WIDTH, self._width):
            self._x, self._y, self._row_height = 0, self._y + self._row_height + _GAP, 0
        cutting = Cutting(self._x, self._y, width, height, lit)
        self._placed.append((cutting, versions))
        self._width, self._row_height = max(self._width, self._x + width), max(self._row_height, height)
        self._x += width + _GAP
        return cutting

    @property
    def height(self) -> int:
        return self._y + self._row_height

    def texture(self, lighting: int = 0) -> Any:
        pixels = np.zeros((self.height, self._width, 4), np.uint8)
        for cutting, versions in self._placed:
            left, top, width, height = map(int, (cutting.left, cutting.top, cutting.width, cutting.height))
            pixels[top : top + height, left : left + width] = resized(versions[lighting % len(versions)], width, height)
        return picture_texture(pixels)


def resized(rgba: Bytes, width: int, height: int) -> Bytes:
    return rgba if rgba.shape[:2] == (height, width) else np.asarray(Image.fromarray(rgba).resize((width, height)))


def picture_texture(rgba: Bytes) -> Any:
    """Colour is multiplied by opacity, so that what is transparent leaves no fringe. Row 0 stays the top."""
    texture = p3d.Texture("cab")
    texture.setup_2d_texture(rgba.shape[1], rgba.shape[0], p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8)
    texture.set_ram_image(Image.fromarray(rgba).convert("RGBa").tobytes("raw", "BGRa"))
    texture.minfilter = texture.magfilter = p3d.SamplerState.FT_linear
    texture.wrap_u = texture.wrap_v = p3d.SamplerState.WM_clamp
    return texture


def blend(node: Any) -> None:
    kinds = p3d.ColorBlendAttrib
    node.set_attrib(kinds.make(kinds.M_add, kinds.O_one, kinds.O_one_minus_incoming_alpha))
    node.set_depth_write(False)
    node.hide(BEFORE_WORLD)


def draw_opaque_first(sprites: Any, *defines: str) -> None:
    """Gives a node of sprites a twin that draws only their opaque pixels."""
    twin = sprites.attach_new_node(sprites.node().make_copy())
    twin.set_state(p3d.RenderState.make(p3d.ColorBlendAttrib.make_off()))
    twin.set_shader(shader("cab_sprite", "cab_sprite", "OPAQUE", *defines))
    twin.set_depth_write(True)
    twin.show_through(BEFORE_WORLD)
    twin.hide(AFTER_WORLD)


class Sprites:
    """Places are reserved while a cab is built. `attach` makes the node, and only then can they be filled."""

    def __init__(self, parts: int = 0) -> None:
        """In a 3D cab, the poses of that many parts come first in the same buffer."""
        self._first, self._count = parts, parts + 1

    def reserve(self, count: int = 1) -> int:
        self._count += count
        return self._count - count

    def attach(self, root: Any, *defines: str) -> Any:
        node = quads(range(self._first, self._count))
        node.reparent_to(root)
        node.set_bin("fixed", root.get_num_children())
        node.set_shader(shader("cab_sprite", "cab_sprite", *defines))
        blend(node)
        self.buffer = PoseBuffer(root if self._first else node, self._count)
        self._rows = self.buffer.rows.reshape(-1, 16)
        return node

    def put(
        self,
        place: int,
        cutting: Cutting,
        corner: Vector,
        across: Vector,
        down: Vector,
        colour: Rgb = WHITE,
        part: int = 0,
    ) -> None:
        box = cutting.left, cutting.top, cutting.width, cutting.height
        self._rows[place] = (*corner, part, cutting.lit, *across, *down, *box, *colour, 1)

    def clear(self, place: int, count: int = 1) -> None:
        self._rows[place : place + count] = 0

    def write(
        self,
        place: int,
        font: Cutting,
        text: str,
        start: Vector,
        across: Vector,
        down: Vector,
        colour: Rgb,
        part: int = 0,
    ) -> None:
        """`start` is the text's top left corner. `across` and `down` are the sides of a glyph's square cell."""
        self.clear(place, MOST_GLYPHS)
        at = (ADVANCE - 1) / 2
        for index, glyph in enumerate(text[:MOST_GLYPHS]):
            narrowing = (ADVANCE - advance(glyph)) / 2
            corner = start[0] + across[0] * (at - narrowing), start[1] + across[1] * (at - narrowing)
            self.put(place + index, font.cell(GLYPHS.find(glyph) % 16, 4, 4), corner, across, down, colour, part)
            at += advance(glyph)


def advance(glyph: str) -> float:
    return ADVANCE / 2 if glyph in ".:" else ADVANCE


def text_width(text: str) -> float:
    """In glyph cells."""
    return sum(map(advance, text[:MOST_GLYPHS]))

"""A flat layer over the picture, and the panels of text that go on it."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import panda3d.core as p3d

from runactivity.viewer.display import Display
from runactivity.viewer.shaders import shader

HEIGHT = 720.0  # The layer is this many units high, whatever the window's size.
WHITE, GREY, AMBER = (1, 1, 1, 1), (0.72, 0.77, 0.82, 1), (1.0, 0.76, 0.26, 1)
BACKING = (0.04, 0.06, 0.09, 0.7)
PADDING = 12.0
_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f]")  # Panda3D would take these for formatting.


class Overlay:
    """The origin is the top left corner, with y negative downward."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self.root = p3d.NodePath("overlay")
        self.root.set_depth_test(False)
        self.root.set_depth_write(False)
        self.root.set_two_sided(True)
        self.root.set_transparency(p3d.TransparencyAttrib.M_alpha)
        self.root.set_bin("unsorted", 0, 1)
        self.root.set_shader(shader("overlay", "overlay"))
        self._lens = p3d.OrthographicLens()
        self._lens.set_near_far(-10, 10)
        region = display.output.make_display_region()
        region.set_sort(10)
        region.set_camera(self.root.attach_new_node(p3d.Camera("overlay", self._lens)))
        self.font = _font(max(display.size[1] / HEIGHT, 1.0))
        self.width = 0.0
        self.fit()

    def fit(self) -> None:
        width, height = self._display.size
        if self.width != HEIGHT * width / height:
            self.width = HEIGHT * width / height
            self._lens.set_film_size(self.width, HEIGHT)
            self._lens.set_film_offset(self.width / 2, -HEIGHT / 2)


def _font(density: float) -> Any:
    """DejaVu Sans, from matplotlib's folder. Importing matplotlib to ask for it would take half a second."""
    package = find_spec("matplotlib")
    assert package and package.origin
    path = Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    font = p3d.DynamicTextFont(p3d.Filename.from_os_specific(str(path)))
    font.set_pixels_per_unit(30 * density)
    font.set_page_size(1024, 1024)
    font.set_line_height(1.4)
    font.set_minfilter(p3d.SamplerState.FT_linear)
    return font


def rectangle(parent: Any, colour: tuple[float, ...]) -> Any:
    """One unit square, hanging from its top left corner."""
    card = p3d.CardMaker("rectangle")
    card.set_frame(0, 1, -1, 0)
    card.set_color(colour)
    return parent.attach_new_node(card.generate())


class Panel:
    """Columns of text on a dark backing. `anchor` is (0, 0) for the top left and (1, 1) for the bottom right."""

    def __init__(
        self,
        overlay: Overlay,
        anchor: tuple[float, float],
        size: float,
        colours: tuple[tuple[float, ...], ...] = (WHITE,),
        wrap: float = 0.0,
    ) -> None:
        self._overlay, self._anchor, self._size = overlay, anchor, size
        self.node = overlay.root.attach_new_node("panel")
        self._backing = rectangle(self.node, BACKING)
        self._columns = []
        for colour in colours:
            text = p3d.TextNode("column")
            text.font, text.text_color, text.text_scale = overlay.font, colour, size
            if wrap:
                text.set_wordwrap(wrap)
            self._columns.append(self.node.attach_new_node(text))
        self._shown: tuple[object, ...] = ()
        self._widest = 0.0
        self.node.hide()

    def show(self, *columns: str, steady: bool = False) -> None:
        """With no text it hides. A `steady` panel never shrinks, so that changing figures do not shake it."""
        if (*columns, self._overlay.width) == self._shown:
            return
        self._shown = (*columns, self._overlay.width)
        if not any(columns):
            self.node.hide()
            return
        width, height = PADDING, 0.0
        for path, text in zip(self._columns, columns, strict=True):
            if path.node().get_wtext() != (plain := _CONTROL_CODES.sub(" ", text)):
                path.node().set_wtext(plain)
            path.set_pos(width, -PADDING - 0.85 * self._size, 0)
            width += path.node().get_width() + PADDING
            height = max(height, (1.4 * path.node().get_num_rows() - 0.3) * self._size + 2 * PADDING)
        width = self._widest = max(width, self._widest * steady)
        self._backing.set_scale(width, height, 1)
        across, down = self._anchor
        self.node.set_pos(
            PADDING + across * (self._overlay.width - width - 2 * PADDING),
            -PADDING - down * (HEIGHT - height - 2 * PADDING),
            0,
        )
        self.node.show()

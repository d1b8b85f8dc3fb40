"""The flat picture over the 3D one. It is two draw calls, however many windows are open."""

import struct
from typing import Any

import panda3d.core as p3d

from runactivity.viewer.display import Display
from runactivity.viewer.hud.glyphs import QUAD_BYTES, Glyphs
from runactivity.viewer.shaders import shader

LEAST_WIDTH, LEAST_HEIGHT, MOST_HEIGHT = 1280, 720, 900  # Of the screen, in points.
SMALLEST_SCALE = 0.6
MOST_LAYERS = 32  # As in overlay.vert.


class Overlay:
    def __init__(self, display: Display) -> None:
        self._display = display
        self.root = p3d.NodePath("overlay")
        self.root.set_depth_test(False)
        self.root.set_depth_write(False)
        self.root.set_two_sided(True)
        self.root.set_transparency(p3d.TransparencyAttrib.M_alpha)
        self.root.set_shader(shader("overlay", "overlay"))
        self.root.node().set_bounds(p3d.OmniBoundingVolume())
        self.root.node().set_final(True)
        region = display.output.make_display_region()
        region.set_sort(10)
        region.set_camera(self.root.attach_new_node(p3d.Camera("overlay")))
        self.magnification = 1.0
        self._fitted_to: tuple[tuple[int, int], float] | None = None
        self.scale = 0.0  # Pixels to a point.
        self.labels, self.windows = Sheet(self, 0), Sheet(self, 1)  # Labels move in every frame, and windows seldom.
        self.fit()

    def send(self) -> None:
        self.labels.send()
        self.windows.send()

    def fit(self) -> bool:
        """Follows the window's size. If it has changed, everything has to be painted again."""
        if (wanted := (self._display.size, self.magnification)) == self._fitted_to:
            return False
        self._fitted_to, (width, height) = wanted, wanted[0]
        natural = min(width / LEAST_WIDTH, height / LEAST_HEIGHT, max(height / MOST_HEIGHT, 1.0))
        scale = round(max(natural, SMALLEST_SCALE) * self.magnification * 12) / 12
        if scale != self.scale:
            self.scale, self.glyphs = scale, Glyphs(scale)
        self.pixels, self.width, self.height = (width, height), width / scale, height / scale
        self.root.set_shader_inputs(screen=(width, height), glyphs=self.glyphs.texture)
        return True


class Layer:
    """A rectangle of the screen, and the quads in it."""

    def __init__(self, sheet: "Sheet") -> None:
        self._sheet = sheet
        self.order, self.quads, self.number = 0, b"", len(sheet.layers)
        sheet.layers.append(self)

    def raise_to(self, order: int) -> None:
        self.order, self._sheet.has_changed = order, True

    def place(self, left: float, top: float, width: float, height: float) -> None:
        """In points. Nothing is drawn outside it."""
        scale = self._sheet.overlay.scale
        self._sheet.places[self.number] = tuple(round(length * scale) for length in (left, top, width, height))

    def fill(self, quads: bytes) -> None:
        if quads != self.quads:
            self.quads, self._sheet.has_changed = quads, True


class Sheet:
    """Layers that are drawn together, in one draw call."""

    def __init__(self, overlay: Overlay, order: int) -> None:
        self.overlay, self.layers, self.has_changed = overlay, list[Layer](), False
        self.places = p3d.PTA_LVecBase4f.empty_array(MOST_LAYERS)
        self._node = p3d.GeomNode("sheet")
        self._node.add_geom(_instanced_quad())
        self._path: Any = overlay.root.attach_new_node(self._node)
        self._path.set_shader_input("places", self.places)
        self._path.set_bin("fixed", order)
        self._path.hide()

    def send(self) -> None:
        if not self.has_changed:
            return
        self.has_changed = False
        shown = sorted((layer for layer in self.layers if layer.quads), key=lambda layer: layer.order)
        if not shown:
            self._path.hide()
            return
        counts = [len(layer.quads) // QUAD_BYTES for layer in shown]
        numbers = b"".join(struct.pack("f", layer.number) * count for layer, count in zip(shown, counts, strict=True))
        data = self._node.modify_geom(0).modify_vertex_data()
        # No array may have fewer rows than the four corners, or Panda3D would refuse to draw.
        data.modify_array(1).modify_handle().copy_data_from(
            b"".join(layer.quads for layer in shown).ljust(4 * QUAD_BYTES)
        )
        data.modify_array(2).modify_handle().copy_data_from(numbers.ljust(16))
        self.overlay.glyphs.send()
        self._path.set_instance_count(sum(counts))
        self._path.show()


def _instanced_quad() -> Any:
    layout = p3d.GeomVertexFormat()
    for divisor, width, names in ((0, 3, ("vertex",)), (1, 4, ("rectangle", "shape", "paint")), (1, 1, ("layer",))):
        array = p3d.GeomVertexArrayFormat()
        for name in names:
            array.add_column(name, width, p3d.Geom.NT_float32, p3d.Geom.C_other if divisor else p3d.Geom.C_point)
        array.set_divisor(divisor)
        layout.add_array(array)
    data = p3d.GeomVertexData("sheet", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_dynamic)
    writer, strip = p3d.GeomVertexWriter(data, "vertex"), p3d.GeomTristrips(p3d.Geom.UH_static)
    for corner in range(4):
        writer.add_data3(corner % 2, corner // 2, 0)
    strip.add_consecutive_vertices(0, 4)
    strip.close_primitive()
    geom = p3d.Geom(data)
    geom.add_primitive(strip)
    return geom

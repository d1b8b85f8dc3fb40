"""The flat picture over the 3D one. It is made of layers, each of which is one draw call."""

from typing import Any

import panda3d.core as p3d

from runactivity.viewer.display import Display
from runactivity.viewer.hud.glyphs import QUAD_FLOATS, Glyphs
from runactivity.viewer.shaders import shader

LEAST_WIDTH, LEAST_HEIGHT, MOST_HEIGHT = 1280, 720, 900  # Of the screen, in points.
SMALLEST_SCALE = 0.6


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
        self.fit()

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

    def __init__(self, overlay: Overlay, order: int = 0) -> None:
        self._overlay = overlay
        corners, quads = p3d.GeomVertexArrayFormat(), p3d.GeomVertexArrayFormat()
        corners.add_column("vertex", 3, p3d.Geom.NT_float32, p3d.Geom.C_point)
        for name in ("rectangle", "shape", "paint"):
            quads.add_column(name, 4, p3d.Geom.NT_float32, p3d.Geom.C_other)
        quads.set_divisor(1)
        layout = p3d.GeomVertexFormat(corners)
        layout.add_array(quads)
        data = p3d.GeomVertexData("layer", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_dynamic)
        writer, strip = p3d.GeomVertexWriter(data, "vertex"), p3d.GeomTristrips(p3d.Geom.UH_static)
        for corner in range(4):
            writer.add_data3(corner % 2, corner // 2, 0)
        strip.add_consecutive_vertices(0, 4)
        strip.close_primitive()
        geom, self._node = p3d.Geom(data), p3d.GeomNode("layer")
        geom.add_primitive(strip)
        self._node.add_geom(geom)
        self._path: Any = overlay.root.attach_new_node(self._node)
        self._place = p3d.PTA_LVecBase4f.empty_array(1)
        self._path.set_shader_input("place", self._place)
        self._quads = b""
        self._path.hide()
        self.raise_to(order)

    def raise_to(self, order: int) -> None:
        self._path.set_bin("fixed", order)

    def place(self, left: float, top: float, width: float, height: float) -> None:
        """In points. Nothing is drawn outside it."""
        self._place[0] = tuple(round(length * self._overlay.scale) for length in (left, top, width, height))

    def fill(self, quads: bytes) -> None:
        if quads == self._quads:
            return
        if quads:
            self._overlay.glyphs.send()
            # An array is never shorter than the four corners, or Panda3D would refuse to draw it.
            array = self._node.modify_geom(0).modify_vertex_data().modify_array(1)
            array.modify_handle().copy_data_from(quads.ljust(4 * 4 * QUAD_FLOATS, b"\0"))
            if len(quads) != len(self._quads):
                self._path.set_instance_count(len(quads) // (4 * QUAD_FLOATS))
                self._path.show()
        else:
            self._path.hide()
        self._quads = quads

    def remove(self) -> None:
        self._path.remove_node()

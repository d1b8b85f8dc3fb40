"""Keeps a software renderer's pixel threads busy while the render thread is still working through vertices."""

import panda3d.core as p3d

from runactivity.viewer.display import Display
from runactivity.viewer.opengl import OpenGL

CAB_SORT = -2  # Of its display region. The world's is 0.


def overlap_drawing(display: Display, gl: OpenGL) -> None:
    """They start on pixels only at a flush, and the first use of the shadow map waits for all that came before.

    So that wait is got over with first, and then the cab's pixels are drawn during the world's vertices.
    """
    for sort, call in ((CAB_SORT - 1, gl.finish), (CAB_SORT + 1, gl.flush)):
        region = display.output.make_display_region()
        region.set_sort(sort)
        region.set_draw_callback(p3d.PythonCallbackObject(lambda _, call=call: call()))

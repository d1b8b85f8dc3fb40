"""Numbers that shaders read, as arrays that can be written in place."""

from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray


def shared_rows(node: Any, name: str, count: int) -> NDArray[np.float32]:
    """What the shaders below that node see as `uniform vec4 name[count]`."""
    rows = p3d.PTA_LVecBase4f.empty_array(count)
    node.set_shader_input(name, rows)
    return np.frombuffer(memoryview(rows).cast("B"), np.float32).reshape(count, 4)


class PoseBuffer:
    """A 4 x 4 for each part of the posed surfaces below a node: three axes and a place, and last a column of tint."""

    def __init__(self, node: Any, count: int) -> None:
        self.rows: NDArray[Any] = np.zeros((count, 4, 4), np.float32)
        self._texture = p3d.Texture("poses")
        self._texture.setup_buffer_texture(4 * count, p3d.Texture.T_float, p3d.Texture.F_rgba32, p3d.Geom.UH_dynamic)
        node.set_shader_input("poses", self._texture)

    def send(self) -> None:
        self._texture.set_ram_image(self.rows.data.cast("B"))

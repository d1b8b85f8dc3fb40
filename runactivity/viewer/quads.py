"""Triangles that a vertex shader places, and many small rectangles in one draw call."""

from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import ArrayLike, NDArray

from runactivity.viewer.passes import never_cull
from runactivity.viewer.surfaces import quad_triangles


def placed_by_shader(vertices: NDArray[np.float32], indices: ArrayLike, layout: Any) -> Any:
    """A NodePath. Panda3D cannot know its bounds, so it is never culled."""
    data = p3d.GeomVertexData("triangles", layout, p3d.Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(vertices.tobytes())
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    triangles.set_index_type(p3d.Geom.NT_uint32)
    triangles.modify_vertices().modify_handle().copy_data_from(np.asarray(indices, np.uint32).tobytes())
    geom = p3d.Geom(data)
    geom.add_primitive(triangles)
    geom.set_bounds(p3d.OmniBoundingVolume())
    node = p3d.NodePath(p3d.GeomNode("placed by its shader"))
    node.node().add_geom(geom)
    never_cull(node)
    return node


def quads(rows: range) -> Any:
    """One for each of those rows of a PoseBuffer. A vertex is its corner's x and y, 0 or 1, and its row."""
    vertices = np.empty((len(rows), 4, 3), np.float32)
    vertices[..., :2], vertices[..., 2] = [(0, 0), (1, 0), (0, 1), (1, 1)], np.array(rows)[:, None]
    node = placed_by_shader(vertices, quad_triangles(len(rows)), p3d.GeomVertexFormat.get_v3())
    node.set_two_sided(True)
    return node

"""Merges many placed surfaces into a few draw calls: one for each chunk, pass and page of textures."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from runactivity.jit import Floats, Records, kernel
from runactivity.viewer.passes import Pass, Passes
from runactivity.viewer.surfaces import ALWAYS_M, VERTEX, Opacity, Surface
from runactivity.viewer.texture_pages import Lease

CHUNK_M = 512.0
AT_ORIGIN = np.eye(4, 3)[None]
# Just over a half, or an image's bottom row wraps round as specks along its top.
_HALF, _NEARLY_SOLID = 136, 250
_ONE_PASS = {Opacity.ADDITIVE: Pass.BLENDED, Opacity.DECAL: Pass.DECAL, Opacity.WATER: Pass.WATER}


@dataclass(frozen=True, slots=True)
class Stamp:
    """A surface, and all the places where it goes."""

    surface: Surface
    placements: Floats
    layer: int
    cutoff: int = 0
    first_part: int = 0


class Batches:
    def __init__(self, lease: Lease, passes: Passes, view_distance_m: float) -> None:
        self._lease, self._passes, self._view_distance_m = lease, passes, view_distance_m
        self._stamps: dict[tuple[tuple[int, ...], Pass, Any], list[Stamp]] = defaultdict(list)

    def add(self, surfaces: list[Surface], placements: Floats = AT_ORIGIN, first_part: int = 0) -> None:
        chunks = np.floor(placements[:, 3, ::2] / CHUNK_M).clip(-2, 1).astype(np.int64)
        for chunk in set(map(tuple, chunks.tolist())):
            here = np.ascontiguousarray(placements[(chunks == chunk).all(axis=1)])
            for surface in surfaces:
                layer = self._lease.layer(surface.texture)
                for drawn, cutoff in _passes_for(surface.opacity, layer.alpha_bits):
                    self._stamps[chunk, drawn, layer.page].append(Stamp(surface, here, layer.index, cutoff, first_part))

    def attach_to(self, root: Any, posed: bool = False) -> None:
        for (_, drawn, page), stamps in self._stamps.items():
            node, centre, radius_m = merged_node(stamps, page)
            far_m = max(stamp.surface.far_m for stamp in stamps)
            if posed:
                node.set_bounds(p3d.BoundingBox())  # The root's bounds serve instead.
            elif far_m < ALWAYS_M:
                node = shown_between(0, min(far_m, self._view_distance_m) + radius_m, centre, node)
            self._passes.dress(root.attach_new_node(node), drawn, posed)


def _passes_for(opacity: Opacity, alpha_bits: int) -> list[tuple[Pass, int]]:
    if opacity in _ONE_PASS:
        return [(_ONE_PASS[opacity], 0)]
    if opacity is Opacity.SOLID or alpha_bits == 0:
        return [(Pass.SOLID, 0)]
    if opacity is Opacity.CUT_OUT or alpha_bits == 1:
        return [(Pass.CUT_OUT, _HALF)]
    # What is nearly solid writes depth, so that blended things need no sorting among themselves.
    return [(Pass.CUT_OUT, _NEARLY_SOLID), (Pass.BLENDED, 0)]


def shown_between(near_m: float, far_m: float, centre: Floats, node: Any) -> Any:
    switch = p3d.LODNode("range")
    switch.add_switch(far_m, near_m)
    switch.set_center(p3d.LPoint3(*centre))
    switch.add_child(node)
    return switch


@cache
def _vertex_format() -> Any:
    columns, kinds = p3d.GeomVertexArrayFormat(), p3d.Geom
    columns.add_column("vertex", 3, kinds.NT_float32, kinds.C_point)
    columns.add_column("facing", 4, kinds.NT_int8, kinds.C_other)
    columns.add_column("uv", 2, kinds.NT_float32, kinds.C_other)
    columns.add_column("anchor", 4, kinds.NT_int16, kinds.C_other)
    columns.add_column("reach", 4, kinds.NT_uint16, kinds.C_other)
    return p3d.GeomVertexFormat.register_format(columns)


def merged_node(stamps: list[Stamp], page: Any) -> tuple[Any, Floats, float]:
    """One GeomNode, with the centre and radius of its bounds. The kernel writes into Panda3D's own buffers."""
    data = p3d.GeomVertexData("batch", _vertex_format(), p3d.Geom.UH_static)
    data.unclean_set_num_rows(sum(len(stamp.surface.vertices) * len(stamp.placements) for stamp in stamps))
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    triangles.set_index_type(p3d.Geom.NT_uint32)
    geom = p3d.Geom(data)
    index_data = triangles.modify_vertices()
    index_data.unclean_set_num_rows(sum(len(stamp.surface.indices) * len(stamp.placements) for stamp in stamps))
    vertices = np.frombuffer(memoryview(geom.modify_vertex_data().modify_array(0)).cast("B"), VERTEX)
    indices = np.frombuffer(memoryview(index_data).cast("B"), np.uint32)
    box = np.array([[np.inf] * 3, [-np.inf] * 3])
    filled = (0, 0)
    for stamp in stamps:
        source = stamp.surface
        filled = _stamp(
            source.vertices,
            source.indices,
            stamp.placements,
            stamp.layer,
            stamp.cutoff,
            stamp.first_part,
            vertices,
            indices,
            *filled,
            box,
        )
    # Panda3D would otherwise walk every vertex for these, holding the global lock.
    del vertices, indices
    unused = p3d.GeomVertexArrayData(index_data.array_format, p3d.Geom.UH_static)
    triangles.set_minmax(0, filled[0] - 1, unused, unused)
    geom.add_primitive(triangles)
    geom.set_bounds(p3d.BoundingBox(p3d.LPoint3(*box[0]), p3d.LPoint3(*box[1])))
    node = p3d.GeomNode("batch")
    node.add_geom(geom, p3d.RenderState.make(p3d.TextureAttrib.make(page)))
    node.set_bounds_type(p3d.BoundingVolume.BT_box)
    return node, box.mean(axis=0), float(np.linalg.norm(box[1] - box[0])) / 2


@kernel
def _stamp(
    source: Records,
    corners: NDArray[np.uint32],
    placements: Floats,
    layer: int,
    cutoff: int,
    first_part: int,
    vertices: Records,
    indices: NDArray[np.uint32],
    vertex_at: int,
    index_at: int,
    box: Floats,
) -> tuple[int, int]:
    for place in placements:
        for corner in corners:
            indices[index_at] = corner + vertex_at
            index_at += 1
        for row in range(len(source)):
            vertices[vertex_at] = source[row]
            old, new = source[row], vertices[vertex_at]
            for axis in range(3):
                at, facing = place[3, axis], 0.0
                for along in range(3):
                    at += old.position[along] * place[along, axis]
                    facing += old.normal[along] * place[along, axis]
                new.position[axis], new.normal[axis] = at, min(max(facing, -127.0), 127.0)
                new.anchor[axis] = min(max(4.0 * place[3, axis], -32767.0), 32767.0)
                box[0, axis], box[1, axis] = min(box[0, axis], at), max(box[1, axis], at)
            new.layer, new.cutoff, new.part = old.layer + layer, cutoff, old.part + first_part
            vertex_at += 1
    return vertex_at, index_at

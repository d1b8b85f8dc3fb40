"""Stamps copies of surfaces into one of Panda3D's vertex buffers."""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from runactivity.formats.shape import BORDER, CLAMP, MIRROR, WRAP
from runactivity.jit import Floats, Records, kernel
from runactivity.viewer.surfaces import ALWAYS_M, VERTEX, Surface

AT_ORIGIN = np.eye(4, 3)[None]
_WORTH_THINNING = 0.75
_WRAP_MODES = {
    WRAP: p3d.SamplerState.WM_repeat,
    MIRROR: p3d.SamplerState.WM_mirror,
    CLAMP: p3d.SamplerState.WM_clamp,
    BORDER: p3d.SamplerState.WM_border_color,
}


@dataclass(frozen=True, slots=True)
class Stamp:
    """A surface, and all the places where it goes."""

    surface: Surface
    placements: Floats
    layer: int
    cutoff: int = 0
    first_part: int = 0

    @property
    def index_count(self) -> int:
        return len(self.surface.indices) * len(self.placements)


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


def merged_node(stamps: list[Stamp], page: Any) -> Any:
    return _Merged(stamps, page).node(sum(stamp.index_count for stamp in stamps))


def thinning_node(stamps: list[Stamp], page: Any, view_distance_m: float, slack_m: float = 0.0) -> Any:
    """What shows from furthest comes first, so that a distant chunk draws only the start of its triangles.

    The vertex shader hides each object at exactly its own distance. This only saves it the trouble.
    """
    stamps = sorted(stamps, key=lambda stamp: -stamp.surface.far_m)
    merged, counts = _Merged(stamps, page), list(accumulate(stamp.index_count for stamp in stamps))
    origins = np.concatenate([stamp.placements[:, 3] for stamp in stamps])
    centre = (origins.min(axis=0) + origins.max(axis=0)) / 2
    radius_m = slack_m + float(np.linalg.norm(origins - centre, axis=1).max())
    reaches_m = [
        radius_m + (min(far_m, view_distance_m) if (far_m := stamp.surface.far_m) < ALWAYS_M else far_m)
        for stamp in stamps
    ]
    switch = p3d.LODNode("range")
    switch.set_center(p3d.LPoint3(*centre))
    near_m, drawn = 0.0, counts[-1]
    for out_m, left in zip(reaches_m[::-1], [0, *counts[:-1]][::-1], strict=True):
        if out_m > near_m and left < _WORTH_THINNING * drawn:
            switch.add_switch(out_m, near_m)
            switch.add_child(merged.node(drawn))
            near_m = out_m
        if out_m == near_m:
            drawn = left
    return switch


class _Merged:
    """Stamps that share a page and a way of addressing it, in one buffer of vertices and one of indices."""

    def __init__(self, stamps: list[Stamp], page: Any) -> None:
        self._state = _textured(page, stamps[0].surface.address)
        self._data = p3d.GeomVertexData("batch", _vertex_format(), p3d.Geom.UH_static)
        self._data.unclean_set_num_rows(sum(len(stamp.surface.vertices) * len(stamp.placements) for stamp in stamps))
        self._indices = p3d.GeomVertexArrayData(_triangles().modify_vertices().array_format, p3d.Geom.UH_static)
        self._indices.unclean_set_num_rows(sum(stamp.index_count for stamp in stamps))
        vertices = np.frombuffer(memoryview(self._data.modify_array(0)).cast("B"), VERTEX)
        indices = np.frombuffer(memoryview(self._indices).cast("B"), np.uint32)
        box, filled = np.array([[np.inf] * 3, [-np.inf] * 3]), (0, 0)
        for stamp in stamps:
            source, settings = stamp.surface, (stamp.layer, stamp.cutoff, stamp.first_part)
            filled = _stamp(
                source.vertices, source.indices, stamp.placements, *settings, vertices, indices, *filled, box
            )
        self._bounds = p3d.BoundingBox(p3d.LPoint3(*box[0]), p3d.LPoint3(*box[1]))

    def node(self, index_count: int) -> Any:
        """A GeomNode that draws that many of the indices."""
        triangles, geom = _triangles(), p3d.Geom(self._data)
        triangles.set_vertices(self._indices, index_count)
        # Panda3D would otherwise walk every vertex for these, holding the global lock.
        unused = p3d.GeomVertexArrayData(self._indices.array_format, p3d.Geom.UH_static)
        triangles.set_minmax(0, self._data.get_num_rows() - 1, unused, unused)
        geom.add_primitive(triangles)
        geom.set_bounds(self._bounds)
        node = p3d.GeomNode("batch")
        node.add_geom(geom, self._state)
        node.set_bounds_type(p3d.BoundingVolume.BT_box)
        return node


def _textured(page: Any, address: int) -> Any:
    sampler = p3d.SamplerState(page.default_sampler)
    sampler.wrap_u = sampler.wrap_v = _WRAP_MODES[address]
    sampler.border_color = 0, 0, 0, 0
    return p3d.RenderState.make(p3d.TextureAttrib.make().add_on_stage(p3d.TextureStage.get_default(), page, sampler))


def _triangles() -> Any:
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    triangles.set_index_type(p3d.Geom.NT_uint32)
    return triangles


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
                new.anchor[axis] = min(max(np.rint(4.0 * place[3, axis]), -32767.0), 32767.0)
                box[0, axis], box[1, axis] = min(box[0, axis], at), max(box[1, axis], at)
            new.layer, new.cutoff, new.part = old.layer + layer, cutoff, old.part + first_part
            vertex_at += 1
    return vertex_at, index_at

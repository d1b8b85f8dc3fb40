"""Merges many placed surfaces into a few draw calls: one for each chunk, pass and page of textures."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from runactivity.formats.coordinates import TILE_M
from runactivity.jit import Floats, Records, kernel
from runactivity.viewer.passes import CAMERA_MASK, SUN_MASK, Pass, Passes
from runactivity.viewer.surfaces import ALWAYS_M, VERTEX, Opacity, Surface
from runactivity.viewer.texture_pages import Lease

AT_ORIGIN = np.eye(4, 3)[None]
# Just over a half, or an image's bottom row wraps round as specks along its top.
_HALF, _NEARLY_SOLID = 136, 250
_ONE_PASS = {
    Opacity.ADDITIVE: Pass.BLENDED,
    Opacity.DECAL: Pass.DECAL,
    Opacity.WATER: Pass.WATER,
    Opacity.WIRE: Pass.WIRE,
    Opacity.LAMP: Pass.LAMP,
}
_WORTH_THINNING = 0.75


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


class Batches:
    def __init__(self, lease: Lease, passes: Passes, view_distance_m: float) -> None:
        self._lease, self._passes, self._view_distance_m = lease, passes, view_distance_m
        self._stamps: dict[tuple[tuple[int, ...], Pass, Any], list[Stamp]] = defaultdict(list)

    @property
    def chunk_m(self) -> float:
        return self._passes.quality.chunk_m

    def another(self) -> "Batches":
        """An empty one, whose textures are given back along with this one's."""
        return Batches(self._lease, self._passes, self._view_distance_m)

    def add(self, surfaces: list[Surface], placements: Floats = AT_ORIGIN, first_part: int = 0) -> None:
        if not len(placements):
            return
        layers = [self._lease.layer(surface.texture) for surface in surfaces]
        for chunk, here in by_chunk(placements[:, 3], self.chunk_m):
            placed = np.ascontiguousarray(placements[here])
            for surface, layer in zip(surfaces, layers, strict=True):
                for drawn, cutoff in _passes_for(surface.opacity, layer.alpha_bits):
                    # Passes that have few vertices are worth fewer draw calls.
                    key = chunk if drawn.casts_shadows else (chunk[0] // 2, chunk[1] // 2)
                    self._stamps[key, drawn, layer.page].append(Stamp(surface, placed, layer.index, cutoff, first_part))

    def attach_to(self, root: Any, posed: bool = False) -> None:
        for (_, drawn, page), stamps in self._stamps.items():
            if posed:
                node = merged_node(stamps, page)
                node.set_bounds(p3d.BoundingBox())  # The root's bounds serve instead.
            else:
                node = _thinning_node(stamps, page, self._view_distance_m)
            self._passes.dress(root.attach_new_node(node), drawn, posed)

    def attach_instanced(self, root: Any, count: int, parts_per_instance: int) -> None:
        """Draws what was added `count` times, each with the next rows of the root's poses."""
        root.set_shader_input("parts_per_instance", parts_per_instance)
        for (_, drawn, page), stamps in self._stamps.items():
            node, group = merged_node(stamps, page), root.attach_new_node("instances")
            node.set_bounds(p3d.BoundingBox())
            self._passes.dress(group, drawn, instanced=True)
            for hidden_from, copies in ((SUN_MASK, 1), (CAMERA_MASK, self._passes.cascade_count)):
                holder = group.attach_new_node("for one camera")
                holder.attach_new_node(node)
                holder.set_instance_count(count * copies)
                holder.hide(hidden_from)


def by_chunk(points: Floats, chunk_m: float) -> list[tuple[tuple[int, ...], Any]]:
    """Each chunk of a tile that has any of those points, with an index that picks them out."""
    most = TILE_M / 2 / chunk_m
    if len(points) == 1:
        x, _, z = points[0].tolist()
        return [
            ((int(min(max(x // chunk_m, -most), most - 1)), int(min(max(z // chunk_m, -most), most - 1))), slice(None))
        ]
    chunks = np.floor(points[:, ::2] / chunk_m).clip(-most, most - 1).astype(np.int64)
    found = sorted(set(map(tuple, chunks.tolist())))
    return [(chunk, (chunks == chunk).all(axis=1) if len(found) > 1 else slice(None)) for chunk in found]


def bound(root: Any, points: Floats, margin_m: float) -> None:
    """Tells Panda3D where vertices that the shader places will be."""
    low, high = points.min(axis=0) - margin_m, points.max(axis=0) + margin_m
    root.node().set_bounds_type(p3d.BoundingVolume.BT_box)
    root.node().set_bounds(p3d.BoundingBox(p3d.LPoint3(*low), p3d.LPoint3(*high)))
    root.node().set_final(True)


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


def merged_node(stamps: list[Stamp], page: Any) -> Any:
    return _Merged(stamps, page).node(sum(stamp.index_count for stamp in stamps))


def _thinning_node(stamps: list[Stamp], page: Any, view_distance_m: float) -> Any:
    """What shows from furthest comes first, so that a distant chunk draws only the start of its triangles.

    The vertex shader hides each object at exactly its own distance. This only saves it the trouble.
    """
    stamps = sorted(stamps, key=lambda stamp: -stamp.surface.far_m)
    merged, counts = _Merged(stamps, page), list(accumulate(stamp.index_count for stamp in stamps))
    origins = np.concatenate([stamp.placements[:, 3] for stamp in stamps])
    centre = (origins.min(axis=0) + origins.max(axis=0)) / 2
    radius_m = float(np.linalg.norm(origins - centre, axis=1).max())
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
    """Stamps in one buffer of vertices and one of indices. The kernel writes into Panda3D's own."""

    def __init__(self, stamps: list[Stamp], page: Any) -> None:
        self._state = p3d.RenderState.make(p3d.TextureAttrib.make(page))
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

"""Merges many placed surfaces into a few draw calls: one for each chunk, pass and page of textures."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.formats.coordinates import TILE_M
from runactivity.jit import Floats
from runactivity.viewer.merging import AT_ORIGIN, Stamp, merged_node, thinning_node
from runactivity.viewer.passes import CAMERA_MASK, SUN_MASK, Pass, Passes
from runactivity.viewer.surfaces import Opacity, Surface
from runactivity.viewer.texture_pages import Lease

# Just over a half, or an image's bottom row wraps round as specks along its top.
_HALF, _NEARLY_SOLID = 136, 250
_CHUNK_M = 512.0
_SMALLEST_SHARE_M, _WIDEST_SHARE_M = 30.0, 1e5
_ONE_PASS = {
    Opacity.ADDITIVE: Pass.BLENDED,
    Opacity.DECAL: Pass.DECAL,
    Opacity.WATER: Pass.WATER,
    Opacity.WIRE: Pass.WIRE,
    Opacity.LAMP: Pass.LAMP,
}


class Batches:
    def __init__(self, lease: Lease, passes: Passes, view_distance_m: float) -> None:
        self._lease, self._passes, self._view_distance_m = lease, passes, view_distance_m
        self._stamps: dict[tuple[tuple[int, ...], Pass, Any, int], list[Stamp]] = defaultdict(list)
        self.quality = passes.quality

    def another(self) -> "Batches":
        """An empty one, whose textures are given back along with this one's."""
        return Batches(self._lease, self._passes, self._view_distance_m)

    def add(self, surfaces: list[Surface], placements: Floats = AT_ORIGIN, first_part: int = 0) -> None:
        if not len(placements):
            return
        layers = [self._lease.layer(surface.texture) for surface in surfaces]
        for chunk, here in by_chunk(placements[:, 3], _CHUNK_M):
            placed = np.ascontiguousarray(placements[here])
            for surface, layer in zip(surfaces, layers, strict=True):
                for drawn, cutoff in _passes_for(surface.opacity, layer.alpha_bits):
                    # Passes that have few vertices are worth fewer draw calls.
                    key = chunk if drawn.casts_shadows else (chunk[0] // 2, chunk[1] // 2)
                    stamp = Stamp(surface, placed, layer.index, cutoff, first_part)
                    self._stamps[key, drawn, layer.page, surface.address].append(stamp)

    def attach_to(self, root: Any) -> None:
        for (_, drawn, page, _), stamps in self._stamps.items():
            for share in divided(stamps, self.quality.batch_triangles):
                self._passes.dress(root.attach_new_node(thinning_node(share, page, self._view_distance_m)), drawn)

    def attach_posed(self, root: Any, within_m: float | None = None) -> None:
        """The root's bounds serve for all. If the parts keep within reach of a centre, each child is a LODNode."""
        for (_, drawn, page, _), stamps in self._stamps.items():
            node = (
                thinning_node(stamps, page, self._view_distance_m, within_m) if within_m else merged_node(stamps, page)
            )
            for each in (node, *node.children):
                each.set_bounds(p3d.BoundingBox())
            self._passes.dress(root.attach_new_node(node), drawn, posed=True)

    def attach_instanced(self, root: Any, count: int, parts_per_instance: int) -> None:
        """Draws what was added `count` times, each with the next rows of the root's poses."""
        root.set_shader_input("parts_per_instance", parts_per_instance)
        for (_, drawn, page, _), stamps in self._stamps.items():
            node, group = merged_node(stamps, page), root.attach_new_node("instances")
            node.set_bounds(p3d.BoundingBox())
            self._passes.dress(group, drawn, instanced=True)
            for hidden_from, copies in ((SUN_MASK, 1), (CAMERA_MASK, self._passes.cascade_count)):
                holder = group.attach_new_node("for one camera")
                holder.attach_new_node(node)
                holder.set_instance_count(count * copies)
                holder.hide(hidden_from)


def divided(stamps: list[Stamp], most_triangles: int | None) -> Iterator[list[Stamp]]:
    """Halves the ground that they stand on until each part has few enough triangles, or is small."""
    if most_triangles and sum(stamp.index_count for stamp in stamps) > 3 * most_triangles:
        origins = np.concatenate([stamp.placements[:, 3] for stamp in stamps])
        low, high = origins.min(axis=0), origins.max(axis=0)
        axis = int((high - low).argmax())
        if _SMALLEST_SHARE_M < high[axis] - low[axis] < _WIDEST_SHARE_M:
            for half in _halves(stamps, axis, (low[axis] + high[axis]) / 2):
                yield from divided(half, most_triangles)
            return
    yield stamps


def _halves(stamps: list[Stamp], axis: int, middle_m: float) -> tuple[list[Stamp], list[Stamp]]:
    halves: tuple[list[Stamp], list[Stamp]] = [], []
    for stamp in stamps:
        beyond = stamp.placements[:, 3, axis] > middle_m
        if (count := np.count_nonzero(beyond)) in (0, len(beyond)):
            halves[bool(count)].append(stamp)
        else:
            for half, picked in zip(halves, (~beyond, beyond), strict=True):
                half.append(replace(stamp, placements=stamp.placements[picked]))
    return halves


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

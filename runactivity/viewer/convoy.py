"""Posed things that travel together, such as the vehicles of a train."""

from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.jit import Floats
from runactivity.viewer.batches import Batches, bound
from runactivity.viewer.surfaces import Surface

_MARGIN_M, _SLACK_M = 6.0, 1.0


class Convoy:
    """A few draw calls in all or, where triangles cost more than calls, a few for each member that is in sight."""

    def __init__(
        self, root: Any, batches: Batches, members: list[tuple[list[Surface], int, float]], reach_m: float
    ) -> None:
        """Each member has its surfaces, its first part and its length. None strays beyond `reach_m` from the root."""
        self._apart: list[tuple[Any, float]] = []
        self._places = np.full((len(members), 3), np.inf)
        if batches.quality.batch_triangles is None:
            for surfaces, first_part, _ in members:
                batches.add(surfaces, first_part=first_part)
            batches.attach_posed(root)
            bound(root, np.array([[-1, -0.1, -1], [1, 0.1, 1]]) * reach_m, _MARGIN_M)
            return
        for surfaces, first_part, length_m in members:
            own, node = batches.another(), root.attach_new_node("member")
            # A shape may be far longer than its vehicle says that it is.
            extents_m = (float(np.abs(surface.vertices["position"]).max(initial=0)) for surface in surfaces)
            radius_m = max([length_m / 2, *extents_m]) + _MARGIN_M
            own.add(surfaces, first_part=first_part)
            own.attach_posed(node, within_m=radius_m)
            node.node().set_final(True)
            self._apart.append((node.node(), radius_m))

    @property
    def wants_places(self) -> bool:
        return bool(self._apart)

    def move_to(self, places: Floats) -> None:
        """The middle of each member, from the root."""
        if np.abs(places - self._places).max() > _SLACK_M:
            self._places = places
            for (node, radius_m), place in zip(self._apart, places.tolist(), strict=True):
                node.set_bounds(p3d.BoundingSphere(p3d.LPoint3(*place), radius_m))
                for switch in node.children:
                    switch.set_center(p3d.LPoint3(*place))

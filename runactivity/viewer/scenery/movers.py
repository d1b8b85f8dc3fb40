"""All that moves on one tile, gathered into a few draw calls that share one buffer of poses."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from runactivity.jit import Floats, Ints, Records
from runactivity.viewer.batches import Batches, bound
from runactivity.viewer.scenery.library import Model
from runactivity.viewer.scenery.motion import JUMP_S, MOMENT, PART, move_parts
from runactivity.viewer.scenery.road_traffic import Lane, Traffic
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.uniforms import PoseBuffer

MOST_PARTS = 16_000  # The least that OpenGL promises a buffer will hold.
STILL = np.tile(np.eye(4, 3), (2, 1, 1))
_REACH_M = 80.0  # Of any part, from its object's origin.


class Rigging:
    """Collects a tile's moving parts while it is built."""

    def __init__(self, batches: Batches) -> None:
        self.batches = batches
        self.lanes: list[Lane] = []
        self._parts: list[dict[str, Any]] = []
        self._sources: list[int] = []
        self._targets: list[float] = []
        self._keys: list[Floats] = []
        self._first_keys: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._parts)

    def add(
        self, surfaces: list[Surface], keys: Floats, sources: Sequence[int], targets: Sequence[float], **fields: Any
    ) -> int:
        """One part, with those fields of PART. Returns its number, or -1 if the tile can hold no more."""
        if len(self) >= MOST_PARTS:
            return -1
        if id(keys) not in self._first_keys:
            self._first_keys[id(keys)] = sum(map(len, self._keys))
            self._keys.append(keys)
        if surfaces:
            self.batches.add(surfaces, first_part=len(self))
        firsts = {
            "first_source": len(self._sources),
            "first_target": len(self._targets),
            "first_key": self._first_keys[id(keys)],
        }
        counts = {"source_count": len(sources), "target_count": len(targets), "key_count": len(keys)}
        self._sources += sources
        self._targets += targets
        self._parts.append({"last_frame": 1.0, "waits_for": -1} | firsts | counts | fields)
        return len(self) - 1

    def animate(
        self, model: Model, nodes: Collection[int], sources: Sequence[int], targets: Sequence[float], **fields: Any
    ) -> int:
        """Plays the model's animation on those nodes. Returns the number of one of their parts."""
        carried, part = defaultdict(list), -1
        for surface in model.surfaces:
            if surface.node in nodes:
                carried[model.carriers[surface.node]].append(surface)
        for carrier, surfaces in carried.items():
            part = self.add(surfaces, model.movements[carrier], sources, targets, last_frame=model.last_frame, **fields)
        return part

    def finish(self, root: Any, centre: Floats, states: Floats) -> "Movers | None":
        traffic = Traffic(self.lanes, self.batches, len(self), MOST_PARTS - len(self))
        if not self._parts and not traffic:
            return None
        parts = np.zeros(len(self), PART)
        for part, fields in zip(parts, self._parts, strict=True):
            for name, value in fields.items():
                part[name] = value
        node = root.attach_new_node("moving")
        self.batches.attach_posed(node)
        bound(node, np.concatenate([parts["placement"][:, 3], *(lane.points for lane in self.lanes)]), _REACH_M)
        tables = (
            np.array(self._sources, np.int64),
            np.array(self._targets, float),
            np.concatenate([STILL, *self._keys])[2:],
        )
        return Movers(parts, tables, traffic, PoseBuffer(node, len(parts) + len(traffic)), centre, states)


class Movers:
    """Built on the loader thread, and then used only by the render thread."""

    def __init__(
        self,
        parts: Records,
        tables: tuple[Ints, Floats, Floats],
        traffic: Traffic,
        poses: PoseBuffer,
        centre: Floats,
        states: Floats,
    ) -> None:
        self._parts, self._tables, self._traffic, self._poses = parts, tables, traffic, poses
        self._centre = float(centre[0]), float(centre[2])
        self._is_new = True
        self._move(states, np.zeros(1, MOMENT))  # So that it is this thread that waits for the kernels to load.

    def update(self, states: Floats, moments: Records) -> None:
        if self._is_new:
            moments, self._is_new = moments.copy(), False
            moments["step_s"] = JUMP_S
        if self._move(states, moments):
            self._poses.send()

    def _move(self, states: Floats, moments: Records) -> bool:
        changed = move_parts(self._parts, *self._tables, states, moments, *self._centre, self._poses.rows)
        if self._traffic:
            self._traffic.drive(states, moments, self._poses.rows)
        return changed or bool(self._traffic)

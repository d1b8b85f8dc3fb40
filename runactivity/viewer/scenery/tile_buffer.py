"""The 8 x 8 tiles around the camera: which are wanted, in what detail, and which to build next."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product

from runactivity.formats.coordinates import TILE_M, Tile, tile_of
from runactivity.jit import Floats
from runactivity.viewer.processes.loader import Job
from runactivity.viewer.scene import TERRAIN_REACH_M, Scene
from runactivity.viewer.scenery.tile_builder import BuiltTile, TileBuilder

SIDE = 8
LEAD_M = 300.0  # A tile is built this much before it is needed, and kept as much again after.


@dataclass(frozen=True)
class _Slot:
    tile: Tile
    near: bool
    built: BuiltTile


class TileBuffer:
    """Belongs to the loader thread. A tile has the slot of its coordinates modulo 8, so the buffer
    scrolls without anything being moved, and a new tile displaces one that is far behind."""

    def __init__(
        self,
        builder: TileBuilder,
        scene: Scene,
        view_distance_m: float,
        hand_over: Callable[[Callable[[], None]], None],
    ) -> None:
        self._builder, self._scene, self._hand_over = builder, scene, hand_over
        self._near_m = view_distance_m + LEAD_M
        self._slots: list[list[_Slot | None]] = [[None] * SIDE for _ in range(SIDE)]

    @property
    def object_count(self) -> int:
        return sum(slot.built.object_count for row in self._slots for slot in row if slot)

    def jobs(self, eye: Floats) -> list[Job]:
        """What is left to build, each with its distance."""
        east, north = tile_of(eye[0], eye[2])
        reach = range(1 - SIDE // 2, SIDE // 2)
        jobs: list[Job] = []
        for tile in product((east + step for step in reach), (north + step for step in reach)):
            away_m = math.hypot(
                *(max(abs(at - index * TILE_M) - TILE_M / 2, 0) for at, index in zip(eye[::2], tile, strict=True))
            )
            slot = self._slots[tile[0] % SIDE][tile[1] % SIDE]
            was_near = slot.near if slot and slot.tile == tile else None
            near = away_m < self._near_m + LEAD_M * bool(was_near)
            if near != was_near and away_m < TERRAIN_REACH_M + LEAD_M:
                jobs.append((away_m, partial(self._fill, tile, near)))
        for column, row in product(range(SIDE), repeat=2):
            slot = self._slots[column][row]
            if slot and max(abs(slot.tile[0] - east), abs(slot.tile[1] - north)) > SIDE // 2:
                jobs.append((-1.0, partial(self._replace, column, row, None)))
        return jobs

    def _fill(self, tile: Tile, near: bool) -> None:
        self._replace(tile[0] % SIDE, tile[1] % SIDE, _Slot(tile, near, self._builder.build(tile, near)))

    def _replace(self, column: int, row: int, new: _Slot | None) -> None:
        old, self._slots[column][row] = self._slots[column][row], new

        def swap() -> None:
            if old:
                self._scene.remove_tile(old.built.node)
            if new:
                self._scene.add_tile(new.built.node, new.tile)

        self._hand_over(swap)
        if old:
            old.built.lease.end()

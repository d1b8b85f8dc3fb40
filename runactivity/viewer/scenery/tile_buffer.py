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
from runactivity.viewer.scenery.mountains import Mountains, Range
from runactivity.viewer.scenery.movers import Movers
from runactivity.viewer.scenery.tile_builder import BuiltTile, TileBuilder

SIDE = 8
LEAD_M = 300.0  # A tile is built this much before it is needed, and kept as much again after.
_LOOK_EVERY_M = 32.0


@dataclass(frozen=True)
class _Slot:
    tile: Tile
    near: bool
    lights_on: bool
    built: BuiltTile


class TileBuffer:
    """Belongs to the loader thread, apart from `movers`. A tile has the slot of its coordinates modulo 8, so the
    buffer scrolls without anything being moved, and a new tile displaces one that is far behind."""

    def __init__(
        self,
        builder: TileBuilder,
        mountains: Mountains,
        scene: Scene,
        view_distance_m: float,
        hand_over: Callable[[Callable[[], None]], None],
    ) -> None:
        self._builder, self._mountains, self._scene, self._hand_over = builder, mountains, scene, hand_over
        self._near_m = view_distance_m + LEAD_M
        self._slots: dict[Tile | Range, _Slot] = {}
        self._complete_for: object = None
        self.movers: list[Movers] = []

    @property
    def object_count(self) -> int:
        return sum(slot.built.object_count for slot in list(self._slots.values()))

    @property
    def mast_count(self) -> int:
        return sum(slot.built.mast_count for slot in list(self._slots.values()))

    def jobs(self, eye: Floats, lights_on: bool) -> list[Job]:
        """What is left to build, each with its distance. At dusk and dawn, that is every near tile again."""
        outlook = eye[0] // _LOOK_EVERY_M, eye[2] // _LOOK_EVERY_M, lights_on
        jobs = [] if outlook == self._complete_for else self._find_jobs(eye, lights_on)
        self._complete_for = None if jobs else outlook
        return jobs

    def _find_jobs(self, eye: Floats, lights_on: bool) -> list[Job]:
        east, north = tile_of(eye[0], eye[2])
        x, _, z = eye.tolist()
        reach = range(1 - SIDE // 2, SIDE // 2)
        jobs: list[Job] = []
        for tile in product((east + step for step in reach), (north + step for step in reach)):
            gaps_m = abs(x - tile[0] * TILE_M) - TILE_M / 2, abs(z - tile[1] * TILE_M) - TILE_M / 2
            away_m = math.hypot(max(gaps_m[0], 0), max(gaps_m[1], 0))
            slot = self._slots.get((tile[0] % SIDE, tile[1] % SIDE))
            slot = slot if slot and slot.tile == tile else None
            near = away_m < self._near_m + LEAD_M * bool(slot and slot.near)
            is_current = slot and slot.near == near and (slot.lights_on == lights_on or not near)
            if not is_current and away_m < TERRAIN_REACH_M + LEAD_M:
                jobs.append((away_m, partial(self._fill, tile, near, lights_on)))
        ranges = self._mountains.around(eye)
        for where in ranges - self._slots.keys():
            jobs.append((TERRAIN_REACH_M + where.distance_m(eye), partial(self._fill_mountains, where)))
        for key, slot in self._slots.items():
            is_behind = max(abs(slot.tile[0] - east), abs(slot.tile[1] - north)) > SIDE // 2
            if key not in ranges if isinstance(key, Range) else is_behind:
                jobs.append((-1.0, partial(self._replace, key, None)))
        return jobs

    def _fill(self, tile: Tile, near: bool, lights_on: bool) -> None:
        self._builder.turn_lights(lights_on)
        self._replace((tile[0] % SIDE, tile[1] % SIDE), _Slot(tile, near, lights_on, self._builder.build(tile, near)))

    def _fill_mountains(self, where: Range) -> None:
        self._replace(where, _Slot(where.corner, False, False, self._builder.build_mountains(where)))

    def _replace(self, key: Tile | Range, new: _Slot | None) -> None:
        old = self._slots.pop(key, None)
        if new:
            self._slots[key] = new
        movers = [slot.built.movers for slot in self._slots.values() if slot.built.movers]

        def swap() -> None:
            self.movers = movers
            if old:
                self._scene.remove_tile(old.built.node)
            if new:
                self._scene.add_tile(new.built.node, new.tile)

        self._hand_over(swap)
        if old:
            old.built.lease.end()

"""The few facts that the simulation takes from world files, each read only when it is first needed."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from runactivity.content.installs import RouteFolder
from runactivity.formats.coordinates import Tile, tile_of, world_file_name
from runactivity.formats.problems import Problems
from runactivity.formats.world import WorldFile, read_world
from runactivity.simulator.track.graph import Place, TrackGraph
from runactivity.simulator.track.lineside import Platform

_ON_THE_LEFT, _ON_THE_RIGHT = 2, 4


def world_on(route: RouteFolder, tile: Tile, problems: Problems) -> WorldFile | None:
    with problems.recovering():
        return read_world(path, problems) if (path := route.find("WORLD", world_file_name(tile))) else None
    return None


class PlatformSides:
    def __init__(self, route: RouteFolder, graph: TrackGraph, problems: Problems) -> None:
        self._route, self._graph, self._problems = route, graph, problems
        self.of = cache(self._sides)

    def _sides(self, platform: Platform) -> tuple[bool, bool]:
        """Whether it is on the left and on the right of a train running toward the end of its node."""
        along_m = self._graph.database.items.distance_m
        for first, flags in self._markers_near(platform):
            if first in platform.items:
                sides = bool(flags & _ON_THE_LEFT), bool(flags & _ON_THE_RIGHT)
                return sides if along_m[first] <= platform.start.distance_m else (sides[1], sides[0])
        return False, False

    def _markers_near(self, platform: Platform) -> Iterator[tuple[int, int]]:
        """Each one's first track item, from which it is seen, and its flags."""
        node, start_m = platform.start
        ends = (self._graph.point_at(Place(node, at_m))[0] for at_m in (start_m, start_m + platform.length_m))
        for tile in dict.fromkeys(tile_of(x, z) for x, _, z in ends):
            if world := world_on(self._route, tile, self._problems):
                tree = world.tree
                for block in world.blocks[world.of_kind("Platform")].tolist():
                    flags = tree.hex_words(tree.child(np.array([block]), "PlatformData")).item()
                    yield from (
                        (item, flags) for item in tree.integers(tree.children(block, "TrItemId")[:1], 1).tolist()
                    )

"""Distant mountains (LO_TILES): coarse terrain, 16 or 32 km to a tile, that is drawn behind everything else."""

import math
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import panda3d.core as p3d

from runactivity.content.ground import GroundTile, joined_heights
from runactivity.formats.coordinates import TILE_M, Tile, terrain_name, tile_of
from runactivity.formats.filenames import locate
from runactivity.formats.terrain import read_terrain
from runactivity.jit import Floats
from runactivity.viewer.passes import Passes
from runactivity.viewer.scenery.library import Library
from runactivity.viewer.scenery.terrain import add_distant_terrain
from runactivity.viewer.texture_pages import Lease

REACH_M = 40_000.0
_SPANS = (8, 16)  # In world tiles. Where both exist, the smaller wins.


class Range(NamedTuple):
    corner: Tile  # Its south-west world tile.
    span: int

    def distance_m(self, eye: Floats) -> float:
        middles = ((index + (self.span - 1) / 2) * TILE_M for index in self.corner)
        gaps_m = (abs(at - middle) - self.span * TILE_M / 2 for at, middle in zip(eye[::2], middles, strict=True))
        return math.hypot(*(max(gap_m, 0) for gap_m in gaps_m))


class Mountains:
    def __init__(self, route_folder: Path) -> None:
        self.folder = locate(route_folder, "LO_TILES")
        self._found: dict[Tile, Range | None] = {}

    def around(self, eye: Floats) -> set[Range]:
        if self.folder is None:
            return set()
        small = _SPANS[0]
        reach = math.ceil(REACH_M / TILE_M / small)
        east, north = (range(index // small - reach, index // small + reach + 1) for index in tile_of(eye[0], eye[2]))
        ranges = {self._covering((small * x, small * z)) for x, z in product(east, north)}
        return {found for found in ranges if found and found.distance_m(eye) < REACH_M}

    def build(self, where: Range, library: Library, lease: Lease, passes: Passes) -> Any:
        """A node to be placed at the range's corner tile."""
        (x, z), span = where
        own, *neighbours = (
            library.read(read_terrain, self._file(Range((x + east * span, z + north * span), span)))
            for east, north in ((0, 0), (1, 0), (0, -1), (1, -1))
        )
        root = p3d.NodePath(f"mountains {where}")
        if own:
            heights_m = joined_heights(own.heights_m, *(other.heights_m if other else None for other in neighbours))
            node = root.attach_new_node("middle")
            node.set_pos(*(np.array([1, 0, 1]) * (span - 1) * TILE_M / 2))
            add_distant_terrain(
                node, GroundTile(own, heights_m), library.terrain_textures, lease, passes, span * TILE_M
            )
        return root

    def _covering(self, tile: Tile) -> Range | None:
        if tile not in self._found:
            ranges = (Range((tile[0] // span * span, tile[1] // span * span), span) for span in _SPANS)
            self._found[tile] = next(filter(self._file, ranges), None)
        return self._found[tile]

    def _file(self, where: Range) -> Path | None:
        return locate(self.folder, f"{terrain_name(*where)}.t")

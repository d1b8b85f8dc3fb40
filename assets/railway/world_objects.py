"""Gathers a route's world objects into the files of their tiles."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from runactivity.formats.coordinates import TILE_M, Tile, quaternion, tile_centre, tile_of, world_file_name
from runactivity.formats.world import object_node, write_world
from runactivity.formats.writer import Node, Rows
from runactivity.jit import Floats

_PLACEMENT = (
    "StaticFlags ( 00000000 ) Position ( %.3f %.3f %.3f ) QDirection ( %.7g %.7g %.7g %.7g ) VDbId ( 4294967295 )"
)


class WorldObjects:
    """Points are given from the middle of the `origin` tile."""

    def __init__(self, origin: Tile) -> None:
        self.origin = tile_centre(origin)
        self._counts: Counter[Tile] = Counter()
        self._nodes: dict[Tile, list[Node]] = defaultdict(list)
        # Tens of thousands are alike but for a few numbers. Those are kept as rows, under the text that they fill in.
        self._rows: dict[Tile, dict[str, list[tuple[float, ...]]]] = defaultdict(lambda: defaultdict(list))

    def add(self, kind: str, point: Floats, yaw: float, pitch: float, *fields: Node) -> tuple[int, int, int]:
        """Returns its tile and its UiD."""
        tile, uid, position = self._enter(point)
        self._nodes[tile].append(object_node(kind, uid, np.array(position), yaw, pitch, *fields))
        return *tile, uid

    def place(
        self, shape: str, point: Floats, yaw: float, pitch: float = 0.0, *fields: Node, kind: str = "Static"
    ) -> None:
        if fields:
            self.add(kind, point, yaw, pitch, Node("FileName", f"{shape}.s"), *fields)
        else:
            self._add_row(kind, f'FileName ( "{shape}.s" )'.replace("%", "%%"), (), point, yaw, pitch)

    def plant(
        self, texture: str, point: Floats, side_m: float, tree_m: tuple[float, float], tallest: float, count: int
    ) -> None:
        """A square forest. `tallest` is the greatest scale of a tree."""
        fields = f"TreeTexture ( {texture} ) ScaleRange ( 0.8 %g ) Area ( %g %g ) TreeSize ( %g %g ) Population ( %d )"
        self._add_row("Forest", fields, (tallest, side_m, side_m, *tree_m, count), point, 0.0, 0.0)

    def write(self, folder: Path) -> None:
        for tile in self._counts:
            bulk = [Rows(pattern, np.array(rows)) for pattern, rows in self._rows[tile].items()]
            write_world(folder / world_file_name(tile), [*self._nodes[tile], *bulk])

    def _add_row(
        self, kind: str, fields: str, values: tuple[float, ...], point: Floats, yaw: float, pitch: float
    ) -> None:
        tile, uid, position = self._enter(point)
        row = uid, *values, *position, *quaternion(yaw, pitch)
        self._rows[tile][f"{kind} ( UiD ( %d ) {fields} {_PLACEMENT} )"].append(row)

    def _enter(self, point: Floats) -> tuple[Tile, int, tuple[float, float, float]]:
        """A new object's tile, its UiD and its place within the tile."""
        x, y, z = (point + self.origin).tolist()
        tile = tile_of(x, z)
        self._counts[tile] += 1
        return tile, self._counts[tile], (x - tile[0] * TILE_M, y, z - tile[1] * TILE_M)

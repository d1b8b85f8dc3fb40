"""Gathers a route's world objects into the files of their tiles."""

from collections import defaultdict
from pathlib import Path

from runactivity.formats.coordinates import Tile, tile_centre, tile_of, world_file_name
from runactivity.formats.world import object_node, write_world
from runactivity.formats.writer import Node
from runactivity.jit import Floats


class WorldObjects:
    """Points are given from the middle of the `origin` tile."""

    def __init__(self, origin: Tile) -> None:
        self.origin = tile_centre(origin)
        self._tiles: dict[Tile, list[Node]] = defaultdict(list)

    def add(self, kind: str, point: Floats, yaw: float, pitch: float, *fields: Node) -> tuple[int, int, int]:
        """Returns its tile and its UiD."""
        position = point + self.origin
        tile = tile_of(position[0], position[2])
        objects = self._tiles[tile]
        objects.append(object_node(kind, len(objects) + 1, position - tile_centre(tile), yaw, pitch, *fields))
        return *tile, len(objects)

    def place(
        self, shape: str, point: Floats, yaw: float, pitch: float = 0.0, *fields: Node, kind: str = "Static"
    ) -> None:
        self.add(kind, point, yaw, pitch, Node("FileName", f"{shape}.s"), *fields)

    def write(self, folder: Path) -> None:
        for tile, objects in self._tiles.items():
            write_world(folder / world_file_name(tile), objects)

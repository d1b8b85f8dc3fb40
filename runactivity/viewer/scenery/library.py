"""A route's shapes and small files, each read once. Belongs to the loader thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from runactivity.content.built_in import common_install
from runactivity.content.installs import RouteFolder, find_file
from runactivity.content.textures import TRACK_SNOW_FLAG, TextureResolver
from runactivity.formats.coordinates import Tile, world_file_name
from runactivity.formats.filenames import locate
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.formats.shape import Shape
from runactivity.formats.world import WorldFile, read_world
from runactivity.jit import Floats
from runactivity.viewer.shape_surfaces import (
    TextureFinder,
    animated_matrices,
    composed,
    load_shape,
    parents_first,
    placed_matrices,
)
from runactivity.viewer.surfaces import Surface

Read = TypeVar("Read")
_CACHED_SHAPES, _CACHED_WORLDS = 600, 16
_KEYS_PER_FRAME, _MOST_KEYS = 12, 720


@dataclass(frozen=True)
class Model:
    """A shape's surfaces as it stands at rest, and what is needed to move them."""

    shape: Shape  # Without its geometry.
    surfaces: list[Surface]

    @cached_property
    def placed(self) -> Floats:
        return placed_matrices(self.shape)

    @cached_property
    def box(self) -> Floats:
        points = np.concatenate([np.zeros((1, 3)), *(surface.vertices["position"] for surface in self.surfaces)])
        return np.array([points.min(axis=0), points.max(axis=0)])

    @cached_property
    def last_frame(self) -> float:
        animation = self.shape.animation
        keys = animation.nodes.values() if animation else ()
        ends = [rows[-1, 0] for node in keys for rows in (node.rotations, node.positions) if len(rows)]
        return float(np.nan_to_num(max([animation.frames if animation else 0, *ends])).clip(1, 1e6))

    @cached_property
    def carriers(self) -> list[int]:
        """For each node, the nearest one at or above it that has keys, or -1."""
        keyed, carriers = self.shape.animation.nodes if self.shape.animation else {}, [-1] * len(self.shape.parents)
        for node in parents_first(self.shape):
            parent = self.shape.parents[node]
            carriers[node] = node if node in keyed else carriers[parent] if parent >= 0 else -1
        return carriers

    @cached_property
    def movements(self) -> dict[int, Floats]:
        """For each carrier, what takes it from rest to where it is at evenly spaced frames."""
        frames = np.linspace(0, self.last_frame, min(round(self.last_frame) * _KEYS_PER_FRAME, _MOST_KEYS) + 1)
        moved = animated_matrices(self.shape, frames)
        back = np.linalg.pinv(np.nan_to_num(self.placed[:, :3]))
        undone = np.concatenate([back, -self.placed[:, 3:] @ back], axis=1)
        movements = {node: composed(undone[node], moved[node]) for node in set(self.carriers) - {-1}}
        return movements | {-1: np.tile(np.eye(4, 3), (2, 1, 1))}

    def named(self, name: str) -> list[int]:
        return [node for node, own in enumerate(self.shape.matrix_names) if own.lower() == name.lower()]

    def below(self, name: str) -> set[int]:
        """The nodes of that name, and all that hang from them."""
        nodes = set(self.named(name))
        for node in parents_first(self.shape) if nodes else ():
            if self.shape.parents[node] in nodes:
                nodes.add(node)
        return nodes


class Library:
    """Its textures are those of one season, and of day or of night."""

    def __init__(self, route: RouteFolder, resolver: TextureResolver, problems: Problems) -> None:
        self.route, self.problems = route, problems
        self._built_in = common_install() / "GLOBAL"

        def finder(*folders: Path | None) -> TextureFinder:
            return TextureFinder(resolver, (*filter(None, folders), self._built_in / "TEXTURES"), problems)

        self.textures = finder(*route.texture_folders())
        self.terrain_textures = finder(locate(route.folder, "TERRTEX"))
        self.water_textures = finder(locate(route.folder, "ENVFILES/TEXTURES"))
        self._built_in_textures = finder()
        self.model = lru_cache(_CACHED_SHAPES)(self._model)
        self.world = lru_cache(_CACHED_WORLDS)(self._world)

    def read(self, reader: Callable[[Path, Problems], Read], path: Path | None) -> Read | None:
        """None if there is no such file, or if it is unusable, which is a problem."""
        try:
            return reader(path, self.problems) if path else None
        except UnusableFile as error:
            self.problems.add(error.problem)
            return None

    def _world(self, tile: Tile) -> WorldFile | None:
        return self.read(read_world, self.route.find("WORLD", world_file_name(tile)))

    def _model(self, name: str, is_global: bool = False) -> Model | None:
        path, textures = self.route.shape(name, is_global), self.textures
        if path is None:
            path, textures = find_file([self._built_in], "SHAPES", name), self._built_in_textures
        loaded = self.read(lambda file, _: load_shape(file, textures, TRACK_SNOW_FLAG * is_global), path)
        if loaded is None:
            return None
        nothing: Any = np.zeros((0, 3))
        bare = replace(loaded[0], points=nothing, normals=nothing, uvs=nothing, vertices=nothing, primitives=[])
        return Model(bare, loaded[1])

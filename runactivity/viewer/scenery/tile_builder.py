"""Builds everything that stands on one tile. Runs on the loader thread."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.content.built_in import common_install
from runactivity.content.ground import Ground
from runactivity.content.route_data import load_roads
from runactivity.content.textures import ALL_SEASONS_FLAGS, SNOW_FLAG, TRACK_SNOW_FLAG, TextureResolver
from runactivity.formats.coordinates import Tile, tile_rows, world_file_name
from runactivity.formats.environment import EnvironmentFile
from runactivity.formats.filenames import locate
from runactivity.formats.problems import UnusableFile
from runactivity.formats.world import GLOBAL_SHAPE, KINDS, WorldFile, read_world
from runactivity.jit import Ints, Records
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.track.geometry import lay_sections
from runactivity.viewer.batches import Batches
from runactivity.viewer.passes import Passes
from runactivity.viewer.scenery.ground_cover import transfer_surface, tree_placements, tree_surface
from runactivity.viewer.scenery.sweep import ROADWAY, TRACK, Strip, swept
from runactivity.viewer.scenery.terrain import add_terrain, water_surfaces
from runactivity.viewer.shape_surfaces import TextureFinder, load_shape
from runactivity.viewer.surfaces import Surface
from runactivity.viewer.texture_pages import Lease, TexturePages

_SHAPED = ("Static", "CollideObject", "Gantry", "TrackObj", "Signal", "Speedpost", "LevelCr", "Pickup")
_CACHED_SHAPES = 600


@dataclass(frozen=True)
class BuiltTile:
    node: Any
    lease: Lease
    object_count: int


@dataclass(frozen=True)
class _Network:
    sections: Records
    owners: Ints
    profile: tuple[Strip, ...]


class TileBuilder:
    def __init__(
        self,
        simulator: Simulator,
        ground: Ground,
        environment: EnvironmentFile,
        resolver: TextureResolver,
        pages: TexturePages,
        passes: Passes,
    ) -> None:
        self._simulator, self._ground, self._environment, self._pages, self._passes = (
            simulator,
            ground,
            environment,
            pages,
            passes,
        )
        self._route, self._problems = simulator.scenario.route, simulator.problems

        def finder(*folders: Path | None) -> TextureFinder:
            return TextureFinder(
                resolver, (*filter(None, folders), common_install() / "GLOBAL/TEXTURES"), self._problems
            )

        self._textures = finder(*self._route.texture_folders())
        self._terrain_textures = finder(locate(self._route.folder, "TERRTEX"))
        self._water_textures = finder(locate(self._route.folder, "ENVFILES/TEXTURES"))
        self._shape = lru_cache(_CACHED_SHAPES)(self._load_shape)

    def build(self, tile: Tile, near: bool) -> BuiltTile:
        """A distant tile has only its terrain and water."""
        root, lease = p3d.NodePath(f"tile {tile}"), Lease(self._pages)
        batches = Batches(lease, self._passes, self._simulator.settings.view_distance_m)
        ground = self._ground.tile(tile)
        add_terrain(root, ground, near, self._terrain_textures, lease, self._passes)
        batches.add(water_surfaces(ground.terrain, self._environment.water_layers, self._water_textures))
        world = self._world(tile) if near else None
        drawn: list[int] = []
        if world:
            drawn = self._add_shapes(world, batches)
            self._add_ground_cover(world, tile, batches)
        if near:
            self._add_missing_track(tile, drawn, batches)
        batches.attach_to(root)
        return BuiltTile(root, lease, len(world.objects) if world else 0)

    def _world(self, tile: Tile) -> WorldFile | None:
        try:
            path = self._route.find("WORLD", world_file_name(tile))
            return read_world(path, self._problems) if path else None
        except UnusableFile as error:
            self._problems.add(error.problem)
            return None

    def _add_shapes(self, world: WorldFile, batches: Batches) -> list[int]:
        """Returns the UiDs of the objects that were drawn."""
        objects, rows_by_shape, drawn = world.objects, defaultdict(list), []
        is_global = ((objects["kind"] == KINDS.index("TrackObj")) | (objects["flags"] & GLOBAL_SHAPE != 0)).tolist()
        rows = world.of_kind(*_SHAPED)
        for row in rows[~objects["invisible"][rows]].tolist():
            rows_by_shape[world.file_names[row].lower(), is_global[row]].append(row)
        for (name, shared), members in rows_by_shape.items():
            surfaces = self._shape(name, shared)
            if surfaces is not None:
                batches.add(surfaces, objects["placement"][members])
                drawn += objects["uid"][members].tolist()
            else:
                instead = "sweeping its track" if objects["kind"][members[0]] == KINDS.index("TrackObj") else "left out"
                self._problems.warn(
                    world.where(members[0]),
                    f"the shape {world.file_names[members[0]]} is missing or unusable; {instead}",
                )
        return drawn

    def _load_shape(self, name: str, is_global: bool) -> list[Surface] | None:
        try:
            path = self._route.shape(name, is_global)
            return load_shape(path, self._textures, TRACK_SNOW_FLAG * is_global)[1] if path else None
        except UnusableFile as error:
            self._problems.add(error.problem)
            return None

    def _add_ground_cover(self, world: WorldFile, tile: Tile, batches: Batches) -> None:
        placements, file = world.objects["placement"], world.tree.file
        for forest in world.forests:
            if forest.texture:
                tree = tree_surface(forest, self._textures.find(forest.texture, ALL_SEASONS_FLAGS, file))
                batches.add([tree], tree_placements(forest, placements[forest.row], tile, self._ground))
        for transfer in world.transfers:
            texture, placement = (
                self._textures.find(world.file_names[transfer.row], SNOW_FLAG, file),
                placements[transfer.row],
            )
            upright = np.vstack([np.eye(3), placement[3]])
            batches.add([transfer_surface(transfer, placement, tile, self._ground, texture)], upright[None])

    def _add_missing_track(self, tile: Tile, drawn_uids: list[int], batches: Batches) -> None:
        """Dynamic track has no shape either, so one sweep serves both."""
        for network in self._networks:
            rows = np.flatnonzero((network.owners[:, 0] == tile[0]) & (network.owners[:, 1] == tile[1]))
            rows = rows[~np.isin(network.owners[rows, 2], drawn_uids)]
            for surfaces, placement in swept(network.sections, rows, network.profile, tile, self._textures):
                batches.add(surfaces, placement)

    @cached_property
    def _networks(self) -> list[_Network]:
        simulator, networks = self._simulator, []
        graph = simulator.railway.graph
        if roads := load_roads(self._route, simulator.route_file, self._problems):
            networks.append((lay_sections(roads, simulator.catalogue), roads, ROADWAY))
        networks.append((graph.sections, graph.database, TRACK))
        return [
            _Network(sections, _owners(sections, database.sections["owner"]), profile)
            for sections, database, profile in networks
        ]


def _owners(sections: Records, stated: Ints) -> Ints:
    """A section whose world object is said to be tiles away is drawn with the tile that it starts on."""
    own_tiles = tile_rows(sections["start"])[:, :2].astype(np.int64)
    astray = np.abs(own_tiles - stated[:, :2]).max(axis=1) > 1
    return np.where(astray[:, None], np.column_stack([own_tiles, np.full(len(stated), -1)]), stated)

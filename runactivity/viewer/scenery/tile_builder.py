"""Builds everything that stands on one tile. Runs on the loader thread."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import panda3d.core as p3d

from runactivity.content.ground import Ground
from runactivity.content.route_data import load_roads
from runactivity.content.textures import TextureResolver
from runactivity.formats.coordinates import Tile
from runactivity.formats.environment import EnvironmentFile
from runactivity.jit import Records
from runactivity.simulator.simulator import Simulator
from runactivity.simulator.track.geometry import lay_sections
from runactivity.viewer.batches import Batches
from runactivity.viewer.passes import Passes
from runactivity.viewer.scenery.car_spawners import CarSpawners
from runactivity.viewer.scenery.catenary.overhead_line import MOST_WIRED_M, OverheadLine, wire_height
from runactivity.viewer.scenery.ground_cover import add_ground_cover
from runactivity.viewer.scenery.library import Library
from runactivity.viewer.scenery.mountains import Mountains, Range
from runactivity.viewer.scenery.movers import Movers, Rigging
from runactivity.viewer.scenery.objects import Objects
from runactivity.viewer.scenery.permanent_way import Network, PermanentWay, add_roads
from runactivity.viewer.scenery.profiles import TrackProfiles, road_strips
from runactivity.viewer.scenery.signal_masts import SignalMasts
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.scenery.speed_boards import add_boards
from runactivity.viewer.scenery.speed_posts import add_numbers
from runactivity.viewer.scenery.states import States
from runactivity.viewer.scenery.telegraph import add_telegraphs
from runactivity.viewer.scenery.terrain import add_distant_terrain, add_terrain, water_surfaces
from runactivity.viewer.texture_pages import Lease, TexturePages


@dataclass(frozen=True)
class BuiltTile:
    node: Any
    lease: Lease
    movers: Movers | None = None
    object_count: int = 0
    mast_count: int = 0


@dataclass(frozen=True)
class Materials:
    """What the rest of the viewer gives the builder to work with."""

    ground: Ground
    mountains: Mountains
    environment: EnvironmentFile
    pages: TexturePages
    passes: Passes
    states: States
    cants: Records


class TileBuilder:
    """What concerns the whole route is worked out when a tile first needs it."""

    def __init__(self, simulator: Simulator, materials: Materials, resolver: TextureResolver) -> None:
        self._simulator, self._settings, self._graph = simulator, simulator.settings, simulator.railway.graph
        self._materials = materials
        self._library = Library(simulator.scenario.route, resolver, simulator.problems)
        self._posts = {post.item: post for post in self._graph.database.items.speed_posts}

    def turn_lights(self, on: bool) -> None:
        """From now on, tiles are built with their night textures, or without."""
        if (resolver := self._library.textures.resolver).is_night != on:
            self._library = Library(self._library.route, replace(resolver, is_night=on), self._library.problems)

    def build(self, tile: Tile, near: bool) -> BuiltTile:
        """A distant tile has only its terrain and water."""
        materials, library = self._materials, self._library
        root, lease = p3d.NodePath(f"tile {tile}"), Lease(materials.pages)
        batches = Batches(lease, materials.passes, self._settings.view_distance_m)
        if not materials.ground.is_off_the_map(tile):
            ground = materials.ground.tile(tile)
            (add_terrain if near else add_distant_terrain)(
                root, ground, library.terrain_textures, lease, materials.passes
            )
            batches.add(water_surfaces(ground.terrain, materials.environment.water_layers, library.water_textures))
        site = Site(tile, root, library, materials.states, batches, Rigging(batches.another()))
        counts = self._furnish(site) if near else (0, 0)
        batches.attach_to(root)
        return BuiltTile(root, lease, site.moving.finish(root, site.centre, materials.states.values), *counts)

    def build_mountains(self, where: Range) -> BuiltTile:
        lease = Lease(self._materials.pages)
        return BuiltTile(self._materials.mountains.build(where, self._library, lease, self._materials.passes), lease)

    def _furnish(self, site: Site) -> tuple[int, int]:
        """Returns how many objects and masts it has."""
        world, drawn = site.library.world(site.tile), []
        if world:
            drawn = self._objects.put_up(site, world)
            add_numbers(site, world, self._posts)
            add_ground_cover(site, world, self._materials.ground)
            add_telegraphs(site, world, self._materials.ground)
            if self._spawners:
                self._spawners.open_lanes(site, world)
        if self._roads:
            add_roads(site, self._roads, road_strips(site.library), drawn)
        self._permanent_way.lay(site, world, self._profiles, drawn)
        add_boards(site, self._graph, self._simulator.railway.lineside.restrictions)
        masts = self._overhead_line.put_up(site, self._settings.catenary == "auto") if self._overhead_line else 0
        return len(world.objects) if world else 0, masts

    @cached_property
    def _objects(self) -> Objects:
        signals = SignalMasts(self._simulator.railway.signals.config, self._graph.database.items.signal_heads)
        return Objects(self._graph, signals, self._settings.scenery_density)

    @cached_property
    def _track(self) -> Network:
        return Network(self._graph.database, self._graph.sections)

    @cached_property
    def _roads(self) -> Network | None:
        roads = load_roads(self._library.route, self._simulator.route_file, self._library.problems)
        return Network(roads, lay_sections(roads, self._simulator.catalogue)) if roads and len(roads.sections) else None

    @cached_property
    def _profiles(self) -> TrackProfiles:
        return TrackProfiles(self._library)

    @cached_property
    def _permanent_way(self) -> PermanentWay:
        return PermanentWay(self._graph, self._track, self._materials.cants)

    @cached_property
    def _spawners(self) -> CarSpawners | None:
        return CarSpawners(self._library, self._roads, self._track) if self._roads else None

    @cached_property
    def _overhead_line(self) -> OverheadLine | None:
        height_m, sections = wire_height(self._simulator.route_file, self._settings.catenary), self._graph.sections
        if height_m is None:
            return None
        if sections["length_m"].sum() > MOST_WIRED_M:
            message = f"the track is longer than {MOST_WIRED_M / 1000:,.0f} km; it gets no overhead line"
            self._library.problems.warn(self._graph.database.file, message)
            return None
        tables = self._materials.states.bridges
        on_a_table = [tuple(owner) in tables for owner in self._track.owners.tolist()]
        wired = np.setdiff1d(sections["node"], sections["node"][on_a_table])
        roads = self._roads.sections if self._roads else sections[:0]
        return OverheadLine(self._graph.nodes, self._track.ruler, wired, roads, self._materials.cants, height_m)

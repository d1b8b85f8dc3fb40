"""Sweeps whatever track and road has no shape to show it, which includes all dynamic track."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from runactivity.formats.coordinates import Tile, tile_rows
from runactivity.formats.track_database import TrackDatabase
from runactivity.formats.world import WorldFile
from runactivity.jit import Ints, Records
from runactivity.simulator.track.graph import TrackGraph
from runactivity.viewer.scenery.cant import CANT
from runactivity.viewer.scenery.chords import Ruler
from runactivity.viewer.scenery.motion import FOLLOW
from runactivity.viewer.scenery.movers import MOST_PARTS
from runactivity.viewer.scenery.objects import SWITCH_THROW_S
from runactivity.viewer.scenery.profiles import Strip, TrackProfiles
from runactivity.viewer.scenery.site import Site
from runactivity.viewer.scenery.sweep import Steps, add_swept, swept
from runactivity.viewer.scenery.switch_blades import cut_at_blades, find_blades, opening


class Network:
    """The track or the roads, and which world object each section belongs to."""

    def __init__(self, database: TrackDatabase, sections: Records) -> None:
        self.items, self.sections, self.ruler = database.items, sections, Ruler(sections, len(database.nodes))
        stated, own_tiles = database.sections["owner"], tile_rows(sections["start"])[:, :2].astype(np.int64)
        # A section whose world object is said to be tiles away is drawn with the tile that it starts on.
        astray = np.abs(own_tiles - stated[:, :2]).max(axis=1) > 1
        self.owners = np.where(astray[:, None], np.column_stack([own_tiles, np.full(len(stated), -1)]), stated)

    def undrawn(self, tile: Tile, drawn_uids: Collection[int]) -> Ints:
        rows = np.flatnonzero((self.owners[:, 0] == tile[0]) & (self.owners[:, 1] == tile[1]))
        return rows[~np.isin(self.owners[rows, 2], list(drawn_uids))]


def add_roads(site: Site, roads: Network, strips: list[Strip], drawn_uids: Collection[int]) -> None:
    rows = roads.undrawn(site.tile, drawn_uids)
    steps = Steps.of(roads.sections, np.zeros(len(roads.sections), CANT), rows, None, site.centre)
    add_swept(site.fixed, steps, strips, np.zeros(len(steps.owners), np.int64))


class PermanentWay:
    def __init__(self, graph: TrackGraph, track: Network, cants: Records) -> None:
        self._track, self._cants = track, cants
        self._blades = find_blades(graph, track.ruler)

    def lay(self, site: Site, world: WorldFile | None, profiles: TrackProfiles, drawn_uids: Collection[int]) -> None:
        rows, by_profile = self._track.undrawn(site.tile, drawn_uids), defaultdict(list)
        has_choice = world is not None and len(profiles.strips) > 1
        shapes = dict(zip(world.objects["uid"].tolist(), world.file_names, strict=True)) if world and has_choice else {}
        for row, uid in zip(rows.tolist(), self._track.owners[rows, 2].tolist(), strict=True):
            by_profile[profiles.choose(shapes[uid]) if shapes.get(uid) else 0].append(row)
        for profile, members in by_profile.items():
            self._sweep(site, np.array(members), profiles.strips[profile])

    def _sweep(self, site: Site, sections: Ints, strips: list[Strip]) -> None:
        rows, spans_m, blades = cut_at_blades(self._track.ruler, self._blades, sections)
        steps = Steps.of(self._track.sections, self._cants, rows, spans_m, site.centre)
        add_swept(site.fixed, steps, strips, np.append(self._blades["rail"], 0)[blades[steps.owners]])
        if (moves := blades >= 0).any() and len(site.moving) + moves.sum() < MOST_PARTS:
            self._add_blades(site, rows[moves], spans_m[moves], blades[moves], strips)

    def _add_blades(self, site: Site, rows: Ints, spans_m: Records, numbers: Ints, strips: list[Strip]) -> None:
        """They are all one surface, whose vertices name their parts."""
        used, parts = np.unique(numbers, return_inverse=True)
        steps = Steps.of(self._track.sections, self._cants, rows, spans_m, self._blades["heel"][numbers])
        rails = self._blades["rail"][numbers[steps.owners], None]
        surfaces = [
            swept(strip, steps, strip.faces["rail"][:, 0] == rails, np.zeros(3), parts[steps.owners])
            for strip in strips
        ]
        site.moving.batches.add([made for made in surfaces if len(made.indices)], first_part=len(site.moving))
        for blade in self._blades[used]:
            site.moving.add(
                [],
                opening(blade.swing),
                [site.states.switch(blade.junction)],
                (blade.leg, 1 - blade.leg),
                mode=FOLLOW,
                placement=np.vstack([np.eye(3), blade.heel - site.centre]),
                rate=1 / SWITCH_THROW_S,
            )

"""Which type of track lies under each vehicle, and what it sounds like."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from runactivity.formats.route import RouteFile
from runactivity.formats.track_types import TrackType
from runactivity.formats.world_sounds import SoundRegion
from runactivity.jit import Floats, Ints
from runactivity.simulator.snapshot import TrainView
from runactivity.simulator.track.graph import Place, TrackGraph
from runactivity.simulator.track.way import Way
from runactivity.viewer.sound.library import Library
from runactivity.viewer.sound.script import Script

_SHORTEST_REGION_M = 10.0
_NUDGE_M = 0.01  # Of two markers in one place, each moves this far into its own region.
_SHARP_CURVE_M = {False: 301.0, True: 350.0}  # By whether the train is a freight.


@dataclass(frozen=True, slots=True)
class Regions:
    """Along one way: the types before, between and after the edges."""

    way: Way
    version: int
    edges_m: Floats
    types: Ints


class TrackSounds:
    def __init__(self, graph: TrackGraph, route: RouteFile, types: list[TrackType], library: Library) -> None:
        self._graph, self._route, self._types, self._library = graph, route, types, library
        self._markers: dict[int, list[tuple[float, int]]] = defaultdict(list)  # By node: a distance and a type.
        self._version = 0

    def add_region(self, region: SoundRegion) -> None:
        """On the loader's thread."""
        items = self._graph.database.items
        for item in (entry.item for entry in region.items if entry.database == 0):
            if 0 <= item < len(items.node) and self._graph.length_m[node := int(items.node[item])]:
                place = Place(node, float(items.distance_m[item]))
                _, (east, _, north) = self._graph.point_at(place)
                side = math.copysign(_NUDGE_M, east * math.sin(region.heading) + north * math.cos(region.heading))
                known = 0 <= region.track_type < len(self._types)
                self._markers[node].append((place.distance_m + side, region.track_type * known))
        self._version += 1

    def regions_along(self, way: Way, known: Regions | None) -> Regions:
        if known and known.way is way and known.version == self._version:
            return known
        version = self._version
        markers = sorted(
            (way.distance_of(index, at_m), kind)
            for index, step in enumerate(way.steps)
            for at_m, kind in self._markers.get(step.node, ())
        )
        types = [markers[0][1] if markers else 0]
        for (at_m, kind), (next_m, next_kind) in zip(markers, markers[1:] + markers[-1:], strict=True):
            types.append(kind if kind == next_kind else types[-1] if next_m - at_m < _SHORTEST_REGION_M else 0)
        return Regions(way, version, np.array([at_m for at_m, _ in markers]), np.array(types))

    def types_under(self, train: TrainView, regions: Regions) -> Ints:
        """Twice each vehicle's type, plus one if it is in a tunnel."""
        route, way, at_m = self._route, train.way, train.state.bodies["position_m"]
        pieces = way.pieces["end_m"][:-1].searchsorted(at_m)
        types = regions.types[regions.edges_m.searchsorted(at_m)]
        if max(route.switch_track_type, route.curve_track_type, route.curved_switch_track_type) >= 0:
            half_m = train.spec.bodies["length_m"] / 2
            on_switch = np.searchsorted(way.bounds_m[1:-1], at_m - half_m) != np.searchsorted(
                way.bounds_m[1:-1], at_m + half_m
            )
            on_curve = way.pieces["bend"][pieces] > 1 / _SHARP_CURVE_M[train.spec.is_freight]
            for where, kind in (
                (on_curve, route.curve_track_type),
                (on_switch, route.switch_track_type),
                (on_curve & on_switch, route.curved_switch_track_type),
            ):
                if 0 <= kind < len(self._types):
                    types[where] = kind
        return 2 * types + way.pieces["in_tunnel"][pieces]

    def script(self, under: int, inside: bool, away_m: float = 0.0) -> Script | None:
        number, in_tunnel = divmod(under, 2)
        kind = self._types[number] if self._types else TrackType("", "", "")
        stand_in = f"{'tunnel' if in_tunnel else 'track'}_{'in' if inside else 'ex'}"
        name = kind.inside_sound if inside else kind.outside_sound
        return self._library.ask(self._library.for_route, name, stand_in, "vehicle", away_m=away_m)

"""Where the route's platforms, sidings, switches and signals are in the world."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.track.geometry import points_on
from runactivity.simulator.track.graph import Place, TrackGraph
from runactivity.simulator.traffic.placing import Railway


class Named(NamedTuple):
    names: list[str]
    points: Floats


def points_at(graph: TrackGraph, places: Sequence[Place]) -> tuple[Floats, Floats]:
    """Positions, and tangents toward the ends of their nodes."""
    rows = np.array([graph.section_at(place) for place in places], np.int64)
    along_m = np.array([place.distance_m for place in places])
    return points_on(graph.sections, rows, along_m - graph.sections["offset_m"][rows])


class Places:
    def __init__(self, railway: Railway) -> None:
        graph, lineside = railway.graph, railway.lineside
        platforms = list({platform.start: platform for platform in lineside.platforms.values()}.values())
        sidings = list({siding.start: siding for siding in lineside.sidings.values()}.values())
        middles = [
            Place(track.start.node, track.start.distance_m + track.length_m / 2) for track in platforms + sidings
        ]
        points = points_at(graph, middles)[0]
        self.platforms = Named([platform.name for platform in platforms], points[: len(platforms)])
        self.sidings = Named([siding.name for siding in sidings], points[len(platforms) :])
        stations = defaultdict(list)
        for platform, point in zip(platforms, points, strict=False):
            stations[platform.station].append(point)
        self.stations = Named(list(stations), np.array([np.mean(own, 0) for own in stations.values()]).reshape(-1, 3))
        self.junctions, self.junction_points = graph.junctions, graph.nodes["position"][graph.junctions]
        self.signals = [signal for signal in railway.signals.all if signal.is_normal]
        self.signal_points, tangents = points_at(graph, [signal.place for signal in self.signals])
        self.signal_headings = tangents * np.array([2 * signal.forward - 1 for signal in self.signals]).reshape(-1, 1)

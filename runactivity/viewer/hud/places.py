"""Where the route's platforms, sidings, switches and signals are in the world."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.railway import Railway
from runactivity.simulator.track.graph import Place, TrackGraph
from runactivity.simulator.track.lineside import Platform, Siding


class Named(NamedTuple):
    names: list[str]
    points: Floats


def _points(graph: TrackGraph, places: Sequence[Place], further_m: Floats | float) -> Floats:
    nodes, along_m = np.array(places).reshape(-1, 2).T
    return graph.positions_at(nodes.astype(np.int64), along_m + further_m)


class Places:
    def __init__(self, railway: Railway) -> None:
        graph, lineside = railway.graph, railway.lineside
        platforms = list({platform.start: platform for platform in lineside.platforms.values()}.values())
        sidings = list({siding.start: siding for siding in lineside.sidings.values()}.values())
        tracks: list[Platform | Siding] = [*platforms, *sidings]
        points = _points(graph, [track.start for track in tracks], np.array([track.length_m / 2 for track in tracks]))
        self.platforms = Named([platform.name for platform in platforms], points[: len(platforms)])
        self.sidings = Named([siding.name for siding in sidings], points[len(platforms) :])
        stations = defaultdict(list)
        for platform, point in zip(platforms, points, strict=False):
            stations[platform.station].append(point)
        self.stations = Named(list(stations), np.array([np.mean(own, 0) for own in stations.values()]).reshape(-1, 3))
        self.junctions, self.junction_points = graph.junctions, graph.nodes["position"][graph.junctions]
        self.signals = [signal for signal in railway.signals.all if signal.is_normal]
        posts, senses = [signal.place for signal in self.signals], [2 * signal.forward - 1 for signal in self.signals]
        self.signal_points = _points(graph, posts, 0.0)
        self.signal_headings = _points(graph, posts, np.array(senses, float)) - self.signal_points

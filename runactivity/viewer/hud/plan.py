"""The route seen from above, and the part of it that a window frames."""

import numpy as np

from runactivity.jit import Floats, Ints
from runactivity.simulator.signalling.signals import Signal
from runactivity.simulator.track.geometry import divide, points_on
from runactivity.simulator.track.graph import Step, TrackGraph
from runactivity.simulator.track.way import Way
from runactivity.viewer.hud.canvas import Point
from runactivity.viewer.hud.places import Named, Places

CHORD_RADIANS = 0.06  # A curve is drawn as chords that each turn this far.
SHORTEST = 6.0  # Shorter lines are joined to their neighbours.
LEAST_SCALE, MOST_SCALE = 0.0005, 12.0
BLADE_M = 25.0


def outline(way: Way) -> tuple[Floats, Floats]:
    """Distances along the way, and the point at each as a complex number."""
    pieces = way.pieces
    lengths_m = pieces["end_m"] - pieces["start_m"]
    counts = _chords(lengths_m, pieces["bend"])
    rows, numbers = divide(counts)
    along_m = np.append(pieces["start_m"][rows] + lengths_m[rows] * numbers / counts[rows], pieces["end_m"][-1])
    points = way.points_at(along_m)[0]
    return along_m, points[:, 0] + 1j * points[:, 2]


def _chords(lengths_m: Floats, bends: Floats) -> Ints:
    return np.minimum(lengths_m * np.abs(bends) / CHORD_RADIANS, 60).astype(np.int64) + 1


class Plan:
    """Takes points of the world as (east, north), and gives points of the window."""

    def __init__(self, graph: TrackGraph, places: Places) -> None:
        self._graph, self._places, sections = graph, places, graph.sections
        counts = _chords(sections["length_m"], sections["curvature"])
        rows, numbers = divide(counts + 1)
        along_m = sections["length_m"][rows] * numbers / counts[rows]
        self._points = np.ascontiguousarray(points_on(sections, rows, along_m)[0][:, ::2])
        self._nodes, self._along_m = sections["node"][rows], sections["offset_m"][rows] + along_m
        self._is_end = np.diff(self._nodes, prepend=-1).astype(bool) | np.diff(self._nodes, append=-1).astype(bool)
        self._track: tuple[object, tuple[Floats, Floats]] | None = None
        self.centre, self.scale, self.size = self._points[0], 0.6, (1.0, 1.0)

    @property
    def framing(self) -> tuple[float, ...]:
        return (*self.centre.tolist(), self.scale, *self.size)

    def to_window(self, points: Floats) -> Floats:
        return (points - self.centre) * (self.scale, -self.scale) + (self.size[0] / 2, self.size[1] / 2)

    def to_world(self, at: Point) -> Floats:
        return self.centre + (np.array(at) - np.array(self.size) / 2) / (self.scale, -self.scale)

    def pan(self, across: float, down: float) -> None:
        self.centre = self.centre + np.array([-across, down]) / self.scale

    def zoom(self, factor: float, about: Point | None) -> None:
        across, down = (about[0] - self.size[0] / 2, about[1] - self.size[1] / 2) if about else (0.0, 0.0)
        self.pan(-across, -down)
        self.scale = min(max(self.scale * factor, LEAST_SCALE), MOST_SCALE)
        self.pan(across, down)

    def show_all(self) -> None:
        low, high = self._points.min(axis=0), self._points.max(axis=0)
        self.centre, self.scale = (low + high) / 2, float(((np.array(self.size) - 160) / (high - low + 1)).min())

    def keep_in_view(self, point: Floats) -> None:
        """The plan moves in jumps, which are easier to read and to click on than a creep."""
        if (np.abs(point - self.centre) * self.scale > np.array(self.size) / 4).any():
            self.centre = point.copy()

    def track(self) -> tuple[Floats, Floats]:
        if self._track is None or self._track[0] != self.framing:
            steps = (self._along_m * (self.scale / SHORTEST)).astype(np.int64)
            kept = np.flatnonzero(self._is_end | np.diff(steps, prepend=-1).astype(bool))
            nodes = self._nodes[kept]
            self._track = self.framing, self.segments(self._points[kept], nodes[:-1] == nodes[1:])
        return self._track[1]

    def segments(self, points: Floats, joined: Floats | bool = True) -> tuple[Floats, Floats]:
        """The starts and ends of those lines between neighbours that may cross the window."""
        at = self.to_window(points)
        sides = (at[:, 0] < 0) + 2 * (at[:, 0] > self.size[0]) + 4 * (at[:, 1] < 0) + 8 * (at[:, 1] > self.size[1])
        seen = np.flatnonzero(((sides[:-1] & sides[1:]) == 0) & joined)
        return at[seen], at[seen + 1]

    def switches(self) -> tuple[list[int], Floats]:
        seen, at = self._in_view(self._places.junction_points)
        return self._places.junctions[seen].tolist(), at

    def blade_ends(self, junctions: list[int], switches: Ints) -> Floats:
        """A point a little way along the leg that each lies for."""
        graph = self._graph
        legs = [graph.leg_of(junction, int(switches[junction])) or Step(0, True) for junction in junctions]
        nodes, forward = np.array(legs, np.int64).reshape(-1, 2).T
        lengths_m = np.array([graph.length_m[leg.node] for leg in legs])
        along_m = np.minimum(lengths_m, BLADE_M)
        ends = graph.positions_at(nodes, np.where(forward, along_m, lengths_m - along_m))
        ends[nodes == 0] = graph.nodes["position"][junctions][nodes == 0]  # The leg is missing.
        return self.to_window(ends[:, ::2])

    def signals(self) -> tuple[list[Signal], Floats, Floats]:
        """Those in view, their feet, and their lamps, which lean the way that they govern."""
        seen, feet = self._in_view(self._places.signal_points)
        east, _, north = self._places.signal_headings[seen].T
        lean = min(self.scale * 30, 7.0)
        lamps = feet + lean * np.column_stack((east + 0.7 * north, 0.7 * east - north))
        return [self._places.signals[index] for index in seen.tolist()], feet, lamps

    def names(self, named: Named) -> list[tuple[str, Point]]:
        """Those in view, less any that would lie on another."""
        seen, at = self._in_view(named.points)
        placed: list[tuple[str, Point]] = []
        for index, (x, y) in zip(seen.tolist(), at.tolist(), strict=True):
            name = named.names[index]
            if not any(abs(y - b) < 13 and abs(x - a) < 3.6 * len(name + other) for other, (a, b) in placed):
                placed.append((name, (x, y)))
        return placed

    def _in_view(self, points: Floats) -> tuple[Ints, Floats]:
        at = self.to_window(points[:, ::2])
        seen = np.flatnonzero(((at > 0) & (at < self.size)).all(axis=1))
        return seen, at[seen]

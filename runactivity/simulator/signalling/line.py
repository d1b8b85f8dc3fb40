"""A way as a driver meets it in one direction: its sections, switches, signals and crossings, in order.

Distances are the way's times the direction, so they grow as the train goes.
"""

import math
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from runactivity.simulator.signalling.sections import Sections
from runactivity.simulator.signalling.signals import Signal, Signals
from runactivity.simulator.track.graph import TRUNK
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.track.way import Way

HAIR_M = 0.001


class Points(NamedTuple):
    at_m: float
    junction: int
    leg: int  # How it must lie.
    facing: bool


class Line:
    """A *cell* is one passage through a section. Its *lane* is twice the section, plus one for a direction."""

    def __init__(self, way: Way, direction: int, sections: Sections, signals: Signals, lineside: Lineside) -> None:
        self.bounds_m = [min(way.bounds_m[0] * direction, way.bounds_m[-1] * direction)]
        self.sections: list[int] = []
        self.lanes: list[int] = []
        self.points: dict[int, Points] = {}  # By cell.
        self._signals: list[tuple[float, Signal]] = []
        self.node_ends_m: dict[int, float] = {}
        self._first_plain = sections.first_plain
        for index in range(len(way.steps))[::direction]:
            self._add_step(way, index, direction, sections, signals)
        self._signals_m = [at_m for at_m, _ in self._signals]
        self.normal = [place for place in self._signals if place[1].is_normal]
        self.normal_m = [at_m for at_m, _ in self.normal]
        diamonds_m = (self.bounds_m[cell] for cell, section in enumerate(self.sections) if sections.is_diamond(section))
        self._forks_m = [*sorted([*diamonds_m, *(points.at_m for points in self.points.values())]), math.inf]
        self.platforms = lineside.platforms_along(way, direction)
        self.posts = lineside.posts_along(way, direction)
        self.restrictions = lineside.restrictions_along(way, direction)
        self.crossings = lineside.crossings_along(way, direction)

    def cells(self, from_m: float, to_m: float) -> range:
        """Those that the stretch reaches into. It is never empty."""
        count = len(self.sections)
        after = bisect_right(self.bounds_m, from_m + HAIR_M, 1, count)
        return range(after - 1, bisect_left(self.bounds_m, to_m - HAIR_M, after, count))

    def sections_between(self, from_m: float, to_m: float) -> list[int]:
        cells = self.cells(from_m, to_m)
        return self.sections[cells.start : cells.stop]

    def points_between(self, from_m: float, to_m: float) -> list[Points]:
        listed = (self.points.get(cell) for cell in self.cells(from_m, to_m))
        return [points for points in listed if points and from_m <= points.at_m <= to_m]

    def signals_between(self, from_m: float, to_m: float) -> list[tuple[float, Signal]]:
        """Beyond the one distance, and up to the other."""
        return self._signals[bisect_right(self._signals_m, from_m) : bisect_right(self._signals_m, to_m)]

    def normal_signal_after(self, at_m: float) -> tuple[float, Signal] | None:
        index = bisect_right(self.normal_m, at_m)
        return self.normal[index] if index < len(self.normal) else None

    def block_end_m(self, at_m: float) -> float:
        return following[0] if (following := self.normal_signal_after(at_m)) else self.bounds_m[-1]

    def plain_end_m(self, at_m: float) -> float:
        """The next junction or diamond."""
        return self._forks_m[bisect_left(self._forks_m, at_m)]

    def next_waiting_place_m(self, at_m: float) -> float:
        """A signal if there is one before the next junction; otherwise where that junction's section begins."""
        signal_m, fork_m = self.block_end_m(at_m), self.plain_end_m(at_m)
        return signal_m if signal_m <= fork_m else max(self.bounds_m[self.cells(fork_m - 0.01, fork_m)[0]], at_m)

    def is_plain(self, cell: int) -> bool:
        return self.sections[cell] >= self._first_plain

    def _add_step(self, way: Way, index: int, direction: int, sections: Sections, signals: Signals) -> None:
        graph, step = way.graph, way.steps[index] if direction > 0 else way.steps[index].reversed()
        order = 1 if step.forward else -1
        ahead, pieces = graph.junction_ahead(step), sections.pieces[step.node][::order]
        for number, piece in enumerate(pieces):
            end_m = way.distance_of(index, piece.end_m if step.forward else piece.start_m) * direction
            if self.sections and self.sections[-1] == piece.section:
                self.bounds_m[-1] = end_m
                continue
            onward = step.forward
            if ahead and number == len(pieces) - 1:
                onward = ahead[1] == TRUNK
            self.bounds_m.append(max(end_m, self.bounds_m[-1]))
            self.sections.append(piece.section)
            self.lanes.append(2 * piece.section + onward)
        self.node_ends_m[step.node] = self.bounds_m[-1]
        if ahead and 0 <= index + direction < len(way.steps):
            pair = [way.steps[at] for at in sorted((index, index + direction))]
            leg = graph.switch_settings(pair)[ahead[0]]
            self.points[len(self.sections) - 1] = Points(self.bounds_m[-1], ahead[0], leg, ahead[1] == TRUNK)
        for signal in signals.on_node.get(step.node, [])[::order]:
            if signal.forward == step.forward:
                self._signals.append((way.distance_of(index, signal.place.distance_m) * direction, signal))

"""The track cut into sections, each of which one train at a time may hold.

A junction's section reaches along both legs to where vehicles on them are clear of each other. Two tracks that
cross share a section. The rest is cut at signals, and at least every kilometre so that trains can follow each other.
"""

import math
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from runactivity.jit import Floats
from runactivity.simulator.signalling.signals import Signal, Signals
from runactivity.simulator.track.geometry import divide
from runactivity.simulator.track.graph import TRUNK, Place, Step, TrackGraph

CLEAR_APART_M = 3.3  # Between the middles of two tracks.
LONGEST_FOULING_M = 75.0
TOE_M = 2.0
DIAMOND_M = 12.0  # On each side of the crossing.
LONGEST_SECTION_M = 1000.0
LONGEST_SLIP_M = 100.0


class Piece(NamedTuple):
    start_m: float
    end_m: float
    section: int


class Sections:
    """Junctions have the lowest numbers, then diamonds, then plain track."""

    def __init__(self, graph: TrackGraph, signals: Signals) -> None:
        self._graph = graph
        self.of_junction = {junction: section for section, junction in enumerate(graph.junctions.tolist())}
        self._fouling_m = dict(zip(self.of_junction, _fouling_distances(graph).tolist(), strict=True))
        self._diamonds: dict[int, list[tuple[float, int]]] = defaultdict(list)
        self.count = self.first_diamond = len(self.of_junction)
        for pair in _diamonds(graph):
            for node, at_m in pair:
                self._diamonds[node].append((at_m, self.count))
            self.count += 1
        self.first_plain = self.count
        self.pieces = {
            node: self._cut(node, [signal for signal in signals.on_node.get(node, ()) if signal.is_normal])
            for node in np.flatnonzero(graph.nodes["section_count"]).tolist()
        }

    def is_diamond(self, section: int) -> bool:
        return self.first_diamond <= section < self.first_plain

    def _cut(self, node: int, signals: list[Signal]) -> list[Piece]:
        length_m = self._graph.length_m[node]
        (first, first_m), (last, last_m) = (self._end(Step(node, forward), signals) for forward in (False, True))
        share = min(length_m / (first_m + last_m or 1.0), 1.0)
        from_m = first_m * share
        to_m = max(length_m - last_m * share, from_m)
        zones = [Piece(at_m - DIAMOND_M, at_m + DIAMOND_M, section) for at_m, section in self._diamonds.get(node, ())]
        cuts = {signal.place.distance_m for signal in signals}.union(*(zone[:2] for zone in zones))
        pieces = [] if first is None else [Piece(0.0, from_m, first)]
        for start_m, end_m in pairwise([from_m, *sorted(cut for cut in cuts if from_m < cut < to_m), to_m]):
            crossed = next((zone for zone in zones if zone.start_m <= start_m and end_m <= zone.end_m), None)
            if crossed:
                pieces.append(Piece(start_m, end_m, crossed.section))
            elif end_m - start_m > 0.01 or (first is None and last is None):
                pieces += self._plain(start_m, end_m)
        pieces += [] if last is None else [Piece(to_m, length_m, last)]
        # A diamond among the switches has no length of its own left, and yet must be held.
        missed = [zone for zone in zones if all(piece.section != zone.section for piece in pieces)]
        return pieces[:1] + [Piece(pieces[0].end_m, pieces[0].end_m, zone.section) for zone in missed] + pieces[1:]

    def _plain(self, start_m: float, end_m: float) -> list[Piece]:
        count = max(math.ceil((end_m - start_m) / LONGEST_SECTION_M), 1)
        cuts = [start_m + (end_m - start_m) * part / count for part in range(count)] + [end_m]
        self.count += count
        return [Piece(*ends, section) for section, ends in enumerate(pairwise(cuts), self.count - count)]

    def _end(self, step: Step, signals: list[Signal]) -> tuple[int | None, float]:
        """The junction's section that this step runs into, and how far it reaches back. A signal stands clear."""
        if (ahead := self._graph.junction_ahead(step)) is None:
            return None, 0.0
        junction, pin = ahead
        end_m = self._graph.length_m[step.node] * step.forward
        facing = (abs(end_m - signal.place.distance_m) for signal in signals if signal.forward == step.forward)
        return self.of_junction[junction], min([TOE_M if pin == TRUNK else self._fouling_m[junction], *facing])


def _fouling_distances(graph: TrackGraph) -> Floats:
    along_m = np.arange(5.0, LONGEST_FOULING_M + 1, 5.0)
    legs = [graph.leg_of(junction, leg) or Step(0, True) for junction in graph.junctions.tolist() for leg in (0, 1)]
    if not legs or not len(graph.sections):
        return np.zeros(len(graph.junctions))
    nodes, forward = np.array(legs).T[:, :, None]
    at_m = np.where(forward, along_m, np.array(graph.length_m)[nodes] - along_m)
    points = graph.positions_at(np.repeat(nodes, len(along_m)), at_m.ravel()).reshape(-1, 2, len(along_m), 3)
    clear = np.linalg.norm(points[:, 0] - points[:, 1], axis=2) >= CLEAR_APART_M
    return np.where(clear.any(axis=1), along_m[clear.argmax(axis=1)], LONGEST_FOULING_M)


def _diamonds(graph: TrackGraph) -> list[tuple[Place, Place]]:
    items = graph.database.items
    marked = [
        (Place(*one), Place(*other))
        for pair in items.diamonds
        for one, other in [[(int(items.node[item]), float(items.distance_m[item])) for item in pair]]
    ]
    known = {frozenset((one.node, other.node)) for one, other in marked}
    return marked + [pair for pair in _slip_diamonds(graph) if frozenset(place.node for place in pair) not in known]


def _slip_diamonds(graph: TrackGraph) -> list[tuple[Place, Place]]:
    """The crossing in a slip has no items. It is where two short tracks between switches cut each other."""
    ends, lengths_m = graph.nodes["pin_node"][:, :2], np.array(graph.length_m)
    nodes = np.flatnonzero(np.isin(ends, graph.junctions).all(axis=1) & (lengths_m > 1) & (lengths_m < LONGEST_SLIP_M))
    nodes = nodes[np.argsort(graph.nodes["position"][ends[nodes, 0], 0], kind="stable")]
    starts, finishes = graph.nodes["position"][ends[nodes]].transpose(1, 0, 2)
    reach = starts[:, 0].searchsorted(starts[:, 0] + 2 * LONGEST_SLIP_M) - np.arange(len(nodes)) - 1
    one, offsets = divide(reach)
    other = one + offsets + 1

    def cross(left: Floats, right: Floats) -> Floats:
        return left[:, 0] * right[:, 2] - left[:, 2] * right[:, 0]

    spans, gaps = finishes - starts, starts[other] - starts[one]
    turn = cross(spans[one], spans[other])
    shares = np.array([cross(gaps, spans[other]), cross(gaps, spans[one])]) / np.where(turn == 0, 1e-12, turn)
    crossing = (np.abs(shares - 0.5) < 0.45).all(axis=0) & (np.abs(gaps[:, 1]) < 3) & (np.abs(turn) > 1)
    pairs = nodes[np.array([one, other])[:, crossing]].T
    at_m = shares[:, crossing].T * lengths_m[pairs]
    return [(Place(a, a_m), Place(b, b_m)) for (a, b), (a_m, b_m) in zip(pairs.tolist(), at_m.tolist(), strict=True)]

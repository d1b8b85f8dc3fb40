"""A run of track unrolled into one line, so that a vehicle's position is a single number."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from runactivity.jit import Floats, Ints, Records, record, subkernel
from runactivity.simulator.track.geometry import divide, points_on
from runactivity.simulator.track.graph import Place, Step, TrackGraph

PIECE = record(
    start_m=np.float64,
    end_m=np.float64,
    section=np.int64,
    forward=bool,
    in_tunnel=bool,
    gradient=np.float64,
    bend=np.float64,  # 1/radius, either way.
)
REACH_M = 10_000.0  # How far a way is laid beyond what was asked for.
MAX_REACH_STEPS = 2000


class Way:
    """Frozen. A train gets a new one when its route changes."""

    def __init__(self, graph: TrackGraph, steps: Sequence[Step], start_m: float) -> None:
        self.graph = graph
        self.steps = list(steps)
        self.bounds_m = list(accumulate((graph.length_m[step.node] for step in steps), initial=start_m))
        self.pieces = self._lay_pieces()
        self.pieces.flags.writeable = False

    @classmethod
    def through(cls, graph: TrackGraph, steps: Sequence[Step], start_m: float, switches: Ints) -> "Way":
        """Those steps, beginning at `start_m`, and what lies beyond both ends as the switches lie."""
        behind = [step.reversed() for step in _follow(graph, steps[0].reversed(), switches)][::-1]
        start_m -= graph.length_of(behind)
        return cls(graph, [*behind, *steps, *_follow(graph, steps[-1], switches)], start_m)

    def index_at(self, distance_m: float) -> int:
        return min(max(bisect_right(self.bounds_m, distance_m) - 1, 0), len(self.steps) - 1)

    def indices_of(self, step: Step) -> list[int]:
        return self._indices.get(step, [])

    @cached_property
    def _indices(self) -> dict[Step, list[int]]:
        indices: dict[Step, list[int]] = {}
        for index, step in enumerate(self.steps):
            indices.setdefault(step, []).append(index)
        return indices

    def indices_between(self, one_m: float, other_m: float) -> range:
        return range(self.index_at(min(one_m, other_m)), self.index_at(max(one_m, other_m)) + 1)

    def place_on(self, index: int, distance_m: float) -> Place:
        node, forward = self.steps[index]
        return Place(node, distance_m - self.bounds_m[index] if forward else self.bounds_m[index + 1] - distance_m)

    def distance_of(self, index: int, node_distance_m: float) -> float:
        if self.steps[index].forward:
            return self.bounds_m[index] + node_distance_m
        return self.bounds_m[index + 1] - node_distance_m

    def points_at(self, distances_m: Floats) -> tuple[Floats, Floats]:
        """Positions, and tangents toward greater distance."""
        pieces = self.pieces[self.pieces["end_m"][:-1].searchsorted(distances_m)]
        into_m = np.where(pieces["forward"], distances_m - pieces["start_m"], pieces["end_m"] - distances_m)
        positions, tangents = points_on(self.graph.sections, pieces["section"], into_m)
        return positions, tangents * np.where(pieces["forward"], 1.0, -1.0)[:, None]

    def _lay_pieces(self) -> Records:
        nodes, forward = np.array(self.steps).T
        counts = self.graph.nodes["section_count"][nodes]
        steps, within = divide(counts)
        pieces = np.zeros(len(within), PIECE)
        pieces["forward"] = forward[steps]
        within = np.where(pieces["forward"], within, counts[steps] - 1 - within)
        pieces["section"] = self.graph.nodes["first_section"][nodes[steps]] + within
        sections = self.graph.sections[pieces["section"]]
        pieces["end_m"] = self.bounds_m[0] + sections["length_m"].cumsum()
        pieces["start_m"] = pieces["end_m"] - sections["length_m"]
        pieces["gradient"] = np.where(pieces["forward"], sections["gradient"], -sections["gradient"])
        pieces["bend"], pieces["in_tunnel"] = np.abs(sections["curvature"]), sections["in_tunnel"]
        return pieces


def _follow(graph: TrackGraph, step: Step, switches: Ints) -> Iterator[Step]:
    laid_m = 0.0
    for _ in range(MAX_REACH_STEPS):
        following = graph.step_after(step, switches)
        if following is None or laid_m >= REACH_M:
            return
        step = following
        laid_m += graph.length_m[step.node]
        yield step


@subkernel
def piece_at(pieces: Records, distance_m: float, guess: int) -> int:
    """Quick when the guess is near, as last tick's piece is."""
    index = min(max(guess, 0), len(pieces) - 1)
    while index + 1 < len(pieces) and distance_m > pieces[index].end_m:
        index += 1
    while index > 0 and distance_m < pieces[index].start_m:
        index -= 1
    return index

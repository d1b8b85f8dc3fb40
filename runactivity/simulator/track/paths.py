"""Fits a path file's points to the track graph."""

import heapq
import itertools
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from runactivity.formats.path import PathFile, PathPoint
from runactivity.formats.problems import UnusableFile
from runactivity.simulator.track.graph import Place, Step, TrackGraph

SNAP_M = 2.5
FAR_SNAP_M = 30.0  # For track that was moved a little after the path was made.
JOINT_M = 0.5
MAX_SEARCH_STEPS = 5000


@dataclass
class Leg:
    """A part of a path that is run in one direction."""

    steps: list[Step]
    start_m: float  # How far into the first step it starts.
    length_m: float = 0.0
    waits: list[tuple[float, int]] = field(default_factory=list)  # (Distance into the leg, the file's value).


@dataclass(frozen=True)
class Loop:
    """A passing path: other steps that may take the place of some of one leg's."""

    leg: int
    first: int
    end: int
    steps: list[Step]
    rejoins_m: float = 0.0  # Into the leg, by the main line.


@dataclass(frozen=True, eq=False)
class TrackPath:
    name: str
    legs: list[Leg]
    loops: list[Loop] = field(default_factory=list)  # In the order met.

    def legs_by(self, graph: TrackGraph, taken: Collection[int]) -> list[Leg]:
        """As run through those loops."""
        legs = [Leg(list(leg.steps), leg.start_m, leg.length_m, leg.waits) for leg in self.legs]
        for loop in (self.loops[number] for number in sorted(taken, reverse=True)):
            leg = legs[loop.leg]
            longer_m = graph.length_of(loop.steps) - graph.length_of(leg.steps[loop.first : loop.end])
            leg.steps[loop.first : loop.end] = loop.steps
            leg.length_m += longer_m
            leg.waits = [(at_m + longer_m * (at_m >= loop.rejoins_m), value) for at_m, value in leg.waits]
        return legs

    @property
    def length_m(self) -> float:
        return sum(leg.length_m for leg in self.legs)

    def node_ids(self, graph: TrackGraph) -> list[int]:
        """Vector nodes and junctions in the order travelled."""
        nodes = []
        for leg in self.legs:
            for step in leg.steps[:-1]:
                nodes += [step.node, int(graph.nodes["pin_node"][step.node, int(step.forward)])]
            nodes.append(leg.steps[-1].node)
        return nodes


@dataclass(frozen=True)
class _Target:
    """A path point as the track knows it: a junction, or the places on plain track that it may mean."""

    junction: int | None
    places: list[Place]


def fit_path(graph: TrackGraph, path: PathFile) -> TrackPath:
    targets = [_target(graph, point) for point in path.points]
    leg = _first_leg(graph, targets[0], targets[1], path.points[1])
    legs, at_m = [leg], leg.start_m
    reached = [(0, 0, 0.0)]  # For each point: its leg, and the steps and the distance that lead to it there.
    for index, (point, target) in enumerate(zip(path.points[1:], targets[1:], strict=True), start=1):
        leaving = targets[index - 1].junction is not None and len(leg.steps) + leg.length_m > 1
        route = _route_to(graph, leg.steps[-1], at_m, target, leaving)
        if route is None:
            raise UnusableFile(point.where, "the path cannot reach this point along the track")
        distance_m, steps, at_m = route
        leg.steps += steps
        leg.length_m += distance_m
        reached.append((len(legs) - 1, len(leg.steps), leg.length_m))
        if point.wait is not None:
            leg.waits.append((leg.length_m, point.wait))
        if point.reverses and index + 1 < len(targets):
            at_m = graph.length_m[leg.steps[-1].node] - at_m
            leg = Leg([leg.steps[-1].reversed()], at_m)
            legs.append(leg)
    loops: list[Loop] = []
    for passing in path.passing:
        (number, first, _), (last_leg, end, rejoins_m) = reached[passing.leaves], reached[passing.rejoins]
        follows = not loops or (number, first) >= (loops[-1].leg, loops[-1].end)
        if number == last_leg and 0 < first < end < len(legs[number].steps) and follows:
            main, points = legs[number].steps[first - 1 : end + 1], [*passing.points, path.points[passing.rejoins]]
            loops += (
                [Loop(number, first, end, other, rejoins_m)] if (other := _passing_steps(graph, main, points)) else []
            )
    return TrackPath(path.name, legs, loops)


def steps_between(graph: TrackGraph, start: Place, ends: list[Place]) -> list[Step] | None:
    """The shorter way to the best of those places that can be reached."""
    routes = [
        (route[0], [step, *route[1]])
        for step, at_m in _both_ways(graph, start)
        if (route := _route_to(graph, step, at_m, _Target(None, ends)))
    ]
    return min(routes)[1] if routes else None


def _passing_steps(graph: TrackGraph, main: list[Step], points: list[PathPoint]) -> list[Step] | None:
    """`main` runs from the step before the loop to the one after it. A loop that does not fit is not used."""
    steps, at_m, leaving = [step for step in graph.choices_after(main[0]) if step != main[1]], 0.0, False
    for point in points if steps else ():
        try:
            target = _target(graph, point)
        except UnusableFile:
            return None
        if (route := _route_to(graph, steps[-1], at_m, target, leaving)) is None:
            return None
        steps, at_m, leaving = steps + route[1], route[2], target.junction is not None
    return steps if steps and main[-1] in graph.choices_after(steps[-1]) else None


def _both_ways(graph: TrackGraph, place: Place) -> list[tuple[Step, float]]:
    steps = Step(place.node, True), Step(place.node, False)
    return [(step, graph.into_m(step, place.distance_m)) for step in steps]


def _target(graph: TrackGraph, point: PathPoint) -> _Target:
    position = np.array(point.position)
    if point.at_junction and (junction := graph.junction_near(position, FAR_SNAP_M)) is not None:
        return _Target(junction, [])
    if places := graph.places_near(position, SNAP_M) or graph.places_near(position, FAR_SNAP_M):
        return _Target(None, [_back_to_joint(graph, place) for place in places])
    raise UnusableFile(point.where, "this point of the path is not on the track")


def _back_to_joint(graph: TrackGraph, place: Place) -> Place:
    """Open Rails gives a point to the first section that nearly holds it, and so to that section's end."""
    start_m = float(graph.sections["offset_m"][graph.section_at(place)])
    return Place(place.node, start_m) if start_m > 0 and place.distance_m - start_m < JOINT_M else place


def _first_leg(graph: TrackGraph, start: _Target, second: _Target, point: PathPoint) -> Leg:
    """Faces the way that reaches the second point, or the shorter way if both do."""
    if start.junction is not None:
        choices = [[(step, 0.0) for step in graph.exits_of(start.junction)]]
    else:
        choices = [_both_ways(graph, place) for place in start.places]
    for starts in choices:
        routes = [(route[0], step, at_m) for step, at_m in starts if (route := _route_to(graph, step, at_m, second))]
        if routes:
            _, step, at_m = min(routes)
            return Leg([step], at_m)
    raise UnusableFile(point.where, "the path cannot reach this point along the track")


def _route_to(
    graph: TrackGraph, start: Step, start_m: float, target: _Target, leaving: bool = False
) -> tuple[float, list[Step], float] | None:
    """The distance, the further steps, and how far into the last of them the target lies.

    Paths list every junction, so the way with the fewest steps is the one that was meant.
    `leaving` says that the start is a junction just reached, which must not count again.
    """
    order = itertools.count()
    waiting: list[tuple[int, float, int, list[Step]]] = [(0, -start_m, next(order), [start])]
    seen: set[Step] = set()
    best: tuple[tuple[int, int], tuple[float, list[Step], float]] | None = None
    while waiting and len(seen) < MAX_SEARCH_STEPS:
        count, before_m, _, steps = heapq.heappop(waiting)
        step, length_m = steps[-1], graph.length_m[steps[-1].node]
        if best and count > best[0][1]:
            break
        ahead = graph.junction_ahead(step)
        if ahead and ahead[0] == target.junction and not (leaving and count == 0):
            return before_m + length_m, steps[1:], length_m
        for rank, place in enumerate(target.places):
            into_m = graph.into_m(step, place.distance_m)
            if place.node == step.node and before_m + into_m > -0.01 and (best is None or rank < best[0][0]):
                best = (rank, count), (max(before_m + into_m, 0.0), steps[1:], into_m)
        for choice in graph.choices_after(step):
            if choice not in seen:
                seen.add(choice)
                heapq.heappush(waiting, (count + 1, before_m + length_m, next(order), [*steps, choice]))
    return best[1] if best else None

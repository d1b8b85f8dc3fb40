"""An activity's temporary speed restrictions, found on the track."""

from collections.abc import Iterable
from dataclasses import dataclass

from runactivity.formats.activity import RestrictedZone
from runactivity.formats.problems import Problems
from runactivity.simulator.track.graph import Place, Step, TrackGraph
from runactivity.simulator.track.paths import FAR_SNAP_M, steps_between

WARNING_M = 2000.0
Board = tuple[Place, bool]  # And whether it faces trains that run toward the end of its node.


@dataclass(frozen=True, slots=True)
class Restriction:
    warning: Board
    start: Board
    end: Board
    speed_mps: float
    stretches: list[tuple[Step, float, float]]  # From and to, in each node's own distances.


def find_restrictions(
    graph: TrackGraph, zones: Iterable[RestrictedZone], speed_mps: float, problems: Problems
) -> list[Restriction]:
    found = []
    for zone in zones:
        starts, ends = (graph.places_at(point, FAR_SNAP_M) for point in (zone.start, zone.end))
        if speed_mps <= 0:
            problems.warn(zone.where, "the route file has no TempRestrictedSpeed; leaving this zone out")
        elif starts and ends and (steps := steps_between(graph, starts[0], ends)):
            end = next(place for place in ends if place.node == steps[-1].node)
            found.append(_restriction(graph, steps, starts[0], end, speed_mps))
        else:
            problems.warn(zone.where, "no track leads from the start of this zone to its end; leaving it out")
    return found


def _restriction(graph: TrackGraph, steps: list[Step], start: Place, end: Place, speed_mps: float) -> Restriction:
    spans = [[0.0, graph.length_m[node]][:: 1 if forward else -1] for node, forward in steps]
    entry_m, forward = spans[0][0], steps[0].forward
    spans[0][0], spans[-1][1] = start.distance_m, end.distance_m
    warning_m = max(start.distance_m - WARNING_M, entry_m) if forward else min(start.distance_m + WARNING_M, entry_m)
    stretches = [(step, from_m, to_m) for step, (from_m, to_m) in zip(steps, spans, strict=True)]
    warning = Place(start.node, warning_m)
    return Restriction((warning, forward), (start, forward), (end, steps[-1].forward), speed_mps, stretches)

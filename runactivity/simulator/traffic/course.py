"""A path as one train will drive it: for each leg its way, its waiting points and where it ends.

Distances here are the way's times the leg's direction, so they grow as the train goes.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from runactivity.simulator.railway import Railway
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.paths import Leg, TrackPath
from runactivity.simulator.track.way import Way

BUFFER_GAP_M = 3.0
SWITCH_CLEARANCE_M = 10.0
TURN_FROM_M = 50.0  # A driver may reverse this far before the reversal point.
SHORT_TRAIN_M = 200.0
SIGNAL_GAPS_M = {True: 15.0, False: 30.0}  # For short trains and for long ones.
CLOSEST_GAP_M = 4.0
STOPPING_SLACK_M = 3.0


@dataclass(frozen=True, slots=True)
class Wait:
    at_m: float
    value: int  # Seconds, or one of Open Rails' codes.
    signal_m: float | None = None  # The signal that it holds at danger.


@dataclass(frozen=True, eq=False)
class Stage:
    direction: int
    way: Way
    start_m: float
    point_m: float  # Where the leg ends.
    end_m: float  # Where the leading end should stop.
    turn_from_m: float  # From here on, a train that stops has done the leg.
    waits: list[Wait]


@dataclass(frozen=True, eq=False)
class Course:
    path: TrackPath
    loops: tuple[int, ...]  # The passing paths that it takes.
    length_m: float  # Of the train.
    stages: list[Stage]


@lru_cache(maxsize=128)
def plan_course(
    railway: Railway, path: TrackPath, length_m: float, direction: int = 1, loops: tuple[int, ...] = ()
) -> Course:
    """The path's first point is at distance 0. Each reversal point has one way distance in both its legs."""
    graph, stages, start_m = railway.graph, [], 0.0
    legs, switches = path.legs_by(graph, loops), graph.default_switches.copy()
    for index, leg in enumerate(legs):
        settings = graph.switch_settings(leg.steps)
        switches[list(settings)] = list(settings.values())
        if direction > 0:
            way = Way.through(graph, leg.steps, start_m - leg.start_m, switches)
        else:
            far_m = start_m - leg.start_m + graph.length_of(leg.steps)
            way = Way.through(graph, [step.reversed() for step in leg.steps[::-1]], -far_m, switches)
        line, point_m, clear_m = railway.line(way, direction), start_m + leg.length_m, start_m
        if index + 1 < len(legs):
            clear_m = point_m - _shared_m(graph, leg, legs[index + 1]) + length_m + SWITCH_CLEARANCE_M
        end_m = min(_short_of_signal(line, max(point_m, clear_m), clear_m), line.bounds_m[-1] - BUFFER_GAP_M)
        turn_from_m = max(end_m - TURN_FROM_M, min(clear_m - SWITCH_CLEARANCE_M, end_m - 5.0))
        waits = [_wait(line, min(start_m + at_m, end_m), value) for at_m, value in leg.waits]
        stages.append(Stage(direction, way, start_m, point_m, end_m, turn_from_m, waits))
        direction, start_m = -direction, -point_m
    return Course(path, loops, length_m, stages)


def stopping_place_m(line: Line, limit_m: float, length_m: float) -> float:
    """A train stops well short of a signal, unless drawing closer takes its rear off a junction."""
    usual_m, closest_m = limit_m - SIGNAL_GAPS_M[length_m < SHORT_TRAIN_M], limit_m - CLOSEST_GAP_M
    behind_m = length_m + STOPPING_SLACK_M
    vacated = line.cells(usual_m - behind_m, closest_m - behind_m)[:-1]
    return usual_m if all(map(line.is_plain, vacated)) else closest_m


def _short_of_signal(line: Line, end_m: float, clear_m: float) -> float:
    """A path that ends at the very foot of a signal does not need that signal to clear."""
    signal_m = line.block_end_m(end_m - CLOSEST_GAP_M)
    return min(end_m, signal_m - CLOSEST_GAP_M) if signal_m - CLOSEST_GAP_M > clear_m else end_m


def _shared_m(graph: TrackGraph, leg: Leg, following: Leg) -> float:
    """How far the next leg runs back over this one's track. The whole train must pass that before turning."""
    back_m = -following.start_m
    for came, goes in zip(leg.steps[::-1], following.steps, strict=False):
        if came.node != goes.node:
            return back_m
        back_m += graph.length_m[came.node]
    return math.inf


def _wait(line: Line, at_m: float, value: int) -> Wait:
    following = line.normal_signal_after(at_m)
    holds = following is not None and following[0] <= line.plain_end_m(at_m) and value < 60_000
    return Wait(at_m, value, following[0] if following and holds else None)

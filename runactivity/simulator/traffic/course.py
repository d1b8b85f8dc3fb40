"""A path as one train will drive it: for each leg its way, its speed limits and where it ends.

Distances here are the way's times the leg's direction, so they grow as the train goes.
"""

import math
from dataclasses import dataclass

import numpy as np

from runactivity.jit import Ints, Records
from runactivity.simulator.physics.records import GRAVITY, LIMIT
from runactivity.simulator.physics.train_spec import TrainSpec
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.track.paths import TrackPath
from runactivity.simulator.track.way import Way

BUFFER_GAP_M = 3.0
SWITCH_CLEARANCE_M = 10.0
LIMITS_BEHIND_M = 2000.0  # A post further back than this is not taken to apply at the start.
COMFORTABLE_MPS2 = 0.65
BRAKE_RESERVE = 0.55  # The share of the brakes that the driver plans to use.


@dataclass(frozen=True, eq=False)
class Stage:
    direction: int
    way: Way
    limits: Records
    switches: dict[int, int]
    start_m: float
    end_m: float  # Where the leading end should stop.
    turn_from_m: float  # From here on, a train that stops has done the leg.
    planned_mps2: float
    waits: list[tuple[float, int]]


def plan_stages(
    graph: TrackGraph, lineside: Lineside, path: TrackPath, spec: TrainSpec, top_speed_mps: float, switches: Ints
) -> list[Stage]:
    """The path's first point is at distance 0. Each reversal point has one way distance in both its legs."""
    stages: list[Stage] = []
    direction, start_m = 1, 0.0
    switches = switches.copy()
    for index, leg in enumerate(path.legs):
        settings = graph.switch_settings(leg.steps)
        switches[list(settings)] = list(settings.values())
        if direction > 0:
            way = Way.through(graph, leg.steps, start_m - leg.start_m, switches)
        else:
            far_m = start_m - leg.start_m + sum(graph.length_m[step.node] for step in leg.steps)
            way = Way.through(graph, [step.reversed() for step in leg.steps[::-1]], -far_m, switches)
        point_m = start_m + leg.length_m
        clear_m = start_m
        if index + 1 < len(path.legs):
            clear_m = _diverging_m(graph, path, index, point_m) + spec.length_m + SWITCH_CLEARANCE_M
        track_end_m = way.bounds_m[-1] if direction > 0 else -way.bounds_m[0]
        end_m = min(max(point_m, clear_m), track_end_m - BUFFER_GAP_M)
        stages.append(
            Stage(
                direction,
                way,
                _limits(lineside, way, direction, spec, top_speed_mps, start_m),
                settings,
                start_m,
                end_m,
                max(end_m - 50.0, min(clear_m - SWITCH_CLEARANCE_M, end_m - 5.0)),
                _planned_deceleration(way, direction, spec),
                [(start_m + at_m, value) for at_m, value in leg.waits],
            )
        )
        direction, start_m = -direction, -point_m
    return stages


def _diverging_m(graph: TrackGraph, path: TrackPath, index: int, point_m: float) -> float:
    """Where the next leg leaves this one's track, which the whole train must pass before turning."""
    leg, following = path.legs[index], path.legs[index + 1]
    back_m = -following.start_m
    for came, goes in zip(leg.steps[::-1], following.steps, strict=False):
        if came.node != goes.node:
            return point_m - back_m
        back_m += graph.length_m[came.node]
    return -math.inf


def _limits(lineside: Lineside, way: Way, direction: int, spec: TrainSpec, top_mps: float, start_m: float) -> Records:
    """A lower limit applies from the train's front, and a higher one only once its rear has passed."""
    posts = sorted((at_m * direction, speed) for at_m, speed in lineside.limits_along(way, direction, spec.is_freight))
    posts = [(-math.inf, top_mps)] + [post for post in posts if post[0] > start_m - LIMITS_BEHIND_M]
    starts, speeds = np.array(posts).T
    ends = np.append(starts[1:] + spec.length_m, math.inf)
    changes = np.unique(np.append(starts, ends[:-1]))
    firsts, lasts = ends.searchsorted(changes, side="right"), starts.searchsorted(changes, side="right")
    in_force = [min(speeds[first:last].min(), top_mps) for first, last in zip(firsts, lasts, strict=True)]
    limits = np.array(list(zip(changes.tolist(), in_force, strict=True)), LIMIT)
    return limits[np.diff(limits["speed_mps"], prepend=0) != 0]


def _planned_deceleration(way: Way, direction: int, spec: TrainSpec) -> float:
    fixed, pieces = spec.whole[0], way.pieces
    heights_m = np.append(0, np.cumsum(pieces["gradient"] * (pieces["end_m"] - pieces["start_m"])))
    span_m = max(spec.length_m, 300.0)
    marks_m = np.append(pieces["start_m"], pieces["end_m"][-1])
    fall = (heights_m - np.interp(marks_m + direction * span_m, marks_m, heights_m)).max() / span_m
    available_mps2 = min(fixed.brake_n / fixed.mass_kg, 1.3) - GRAVITY * max(fall, 0.0)
    return float(np.clip(BRAKE_RESERVE * available_mps2, 0.05, COMFORTABLE_MPS2))

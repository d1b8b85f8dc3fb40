"""Paths made from other paths."""

from dataclasses import replace
from itertools import accumulate

from runactivity.simulator.railway import Railway
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.track.paths import Leg, TrackPath
from runactivity.simulator.traffic.course import BUFFER_GAP_M, SIGNAL_GAPS_M, plan_course


def without_waits(path: TrackPath) -> TrackPath:
    return replace(path, legs=[replace(leg, waits=[]) for leg in path.legs])


def end_within_m(graph: TrackGraph, leg: Leg) -> float:
    """How far into its last step it ends."""
    return leg.start_m + leg.length_m - graph.length_of(leg.steps[:-1])


def backward(graph: TrackGraph, path: TrackPath) -> TrackPath:
    def turned(leg: Leg) -> Leg:
        start_m = graph.length_m[leg.steps[-1].node] - end_within_m(graph, leg)
        return Leg([step.reversed() for step in leg.steps[::-1]], start_m, leg.length_m)

    return TrackPath(path.name, [turned(leg) for leg in path.legs[::-1]])


def cut_short(graph: TrackGraph, path: TrackPath, index: int, length_m: float) -> TrackPath:
    """Ending that far along that leg."""
    leg = path.legs[index]
    length_m = min(length_m, leg.length_m)
    ends_m = accumulate(graph.length_m[step.node] for step in leg.steps[:-1])
    count = 1 + sum(end_m < leg.start_m + length_m for end_m in ends_m)
    loops = [loop for loop in path.loops if (loop.leg, loop.end) < (index, count)]
    return TrackPath(path.name, [*path.legs[:index], replace(leg, steps=leg.steps[:count], length_m=length_m)], loops)


def to_the_buffers(graph: TrackGraph, path: TrackPath) -> TrackPath:
    last = path.legs[-1]
    if graph.choices_after(last.steps[-1]):
        return path
    return replace(path, legs=[*path.legs[:-1], replace(last, length_m=graph.length_of(last.steps) - last.start_m)])


def clear_of_return_signals(railway: Railway, path: TrackPath, length_m: float) -> TrackPath:
    """Each reversal is moved on, if its track allows, until the whole train is behind the signal for the way back."""
    legs = list(path.legs)
    for index, stage in enumerate(plan_course(railway, path, length_m).stages[1:] if len(legs) > 1 else (), start=1):
        line, back = railway.line(stage.way, stage.direction), legs[index]
        signal_m = line.block_end_m(stage.start_m)
        further_m = stage.start_m + length_m + SIGNAL_GAPS_M[True] - signal_m
        if signal_m < stage.end_m and 0 < further_m < back.start_m - BUFFER_GAP_M:
            legs[index - 1] = replace(legs[index - 1], length_m=legs[index - 1].length_m + further_m)
            legs[index] = replace(back, start_m=back.start_m - further_m, length_m=back.length_m + further_m)
    return path if legs == path.legs else replace(path, legs=legs)

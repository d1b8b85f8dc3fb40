"""Describes the line round the player's train, for the track monitor and the driving aid."""

import math
from collections.abc import Iterator

import numpy as np

from runactivity.formats.track_items import MILEPOST
from runactivity.simulator.signalling.line import Line
from runactivity.simulator.signalling.signals import Signal
from runactivity.simulator.signalling.views import Feature, Outlook
from runactivity.simulator.track.graph import TrackGraph
from runactivity.simulator.traffic.contacts import nearest_on_way
from runactivity.simulator.traffic.control import TrafficControl
from runactivity.simulator.train import Train

SHOWN_M = 5000.0
SAME_LIMIT_MPS = 0.2  # A route's top speed is often a rounded copy of a post's.


def outlook_of(control: TrafficControl, train: Train) -> Outlook:
    authority, railway = train.authority, control.interlocking.railway
    line, back = railway.line(train.way, authority.direction), railway.line(train.way, -authority.direction)
    features = [*_fixed(control, train, line), *_limits(train), *_moving(control, train, line)]
    ahead = [found for found in features if -found.length_m <= found.at_m - train.front_m <= SHOWN_M]
    behind = back.normal_signal_after(-train.rear_m)
    switches = [_next_switch(control, line, train.front_m, 1), _next_switch(control, back, -train.rear_m, -1)]
    if train.spec.whole["facing"][0] * authority.direction < 0:
        switches.reverse()
    return Outlook(
        authority.mode,
        authority.direction,
        tuple(sorted(ahead, key=lambda feature: feature.at_m)),
        (_signal(control, train, -behind[0], behind[1]),) if behind else (),
        switches[0],
        switches[1],
        authority.tripped,
    )


def status_of(train: Train) -> str:
    journey, waited_s = train.journey, train.authority.waited_s
    if not train.has_driver or (journey and journey.orders.held):
        return "stabled"
    if journey and (call := journey.next_call) and journey.progress.leave_at_s is not None:
        return f"at {call.station}"
    return "waiting for a route" if waited_s else "standing" if train.is_standing else "running"


def _fixed(control: TrafficControl, train: Train, line: Line) -> Iterator[Feature]:
    from_m, to_m = train.front_m, train.front_m + SHOWN_M
    for at_m, signal in line.signals_between(from_m, to_m):
        if signal.is_normal:
            yield _signal(control, train, at_m, signal)
    for points in line.points_between(from_m, to_m):
        if points.facing:
            yield Feature(
                "switch", points.at_m, points.junction, text=_side(train.way.graph, points.junction, points.leg)
            )
    yield from (Feature("platform", at_m, text=at.station, length_m=at.length_m) for at_m, at in line.platforms)
    yield from (Feature("milepost", at_m, text=f"{post.value:g}") for at_m, post in line.posts if post.kind == MILEPOST)


def _limits(train: Train) -> Iterator[Feature]:
    before_mps = math.nan
    for from_m, speed_mps, _ in train.limits.tolist():
        if from_m < train.goal_m and abs(speed_mps - before_mps) > SAME_LIMIT_MPS:
            yield Feature("limit", from_m, speed_mps=speed_mps)
        before_mps = speed_mps


def _moving(control: TrafficControl, train: Train, line: Line) -> Iterator[Feature]:
    authority, journey, trains = train.authority, train.journey, control.register.trains
    for neighbour in nearest_on_way(train, trains.values(), SHOWN_M):
        if neighbour.side == authority.direction:
            yield Feature("train", train.front_m + neighbour.gap_m, neighbour.train.id, text=neighbour.train.name)
    if authority.end_m < train.goal_m and line.block_end_m(authority.end_m - 0.01) > authority.end_m + 0.01:
        blocker = trains.get(authority.blocked_by or -1)
        yield Feature("authority", authority.end_m, text=blocker.name if blocker else "")
    if journey and train.follows_path:
        yield Feature("end" if journey.is_on_last_stage else "reversal", train.goal_m)
        yield from (Feature("wait", wait.at_m) for wait in journey.stage.waits[journey.progress.wait :])
    else:
        yield Feature("end", train.goal_m)


def _signal(control: TrafficControl, train: Train, at_m: float, signal: Signal) -> Feature:
    aspects = control.interlocking.aspects
    permitted = train.authority.leave_for == signal.number
    return Feature(
        "signal", at_m, signal.number, aspects.shown(signal), aspects.meaning(signal).speed_mps, permitted=permitted
    )


def _next_switch(control: TrafficControl, line: Line, from_m: float, sign: int) -> Feature | None:
    graph, switches = control.interlocking.railway.graph, control.interlocking.state.switches
    for at_m, junction, _, facing in line.points_between(from_m, from_m + SHOWN_M):
        if facing:
            return Feature("switch", at_m * sign, junction, text=_side(graph, junction, switches[junction]))
    return None


def _side(graph: TrackGraph, junction: int, leg: int) -> str:
    """To which hand that leg leads, seen from the toe."""
    legs = [step for step in (graph.leg_of(junction, leg), graph.leg_of(junction, 1 - leg)) if step]
    along_m = [graph.into_m(step, 20.0) for step in legs]
    ends = (
        graph.positions_at(np.array([node for node, _ in legs]), np.array(along_m)) - graph.nodes["position"][junction]
    )
    return "right" if ends[0, 0] * ends[-1, 2] - ends[0, 2] * ends[-1, 0] > 0 else "left"

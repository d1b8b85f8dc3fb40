"""Where trains are in relation to each other, and joining and parting them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from runactivity.formats.problems import Problems
from runactivity.simulator.physics.hoses import join_hoses, turn_hoses_round, vent_loose_hoses
from runactivity.simulator.physics.records import BODY, ENGINE
from runactivity.simulator.physics.train_spec import train_spec
from runactivity.simulator.physics.train_state import TrainState, match_brakes
from runactivity.simulator.track.way import Way
from runactivity.simulator.train import Train


@dataclass(frozen=True, slots=True)
class Neighbour:
    """Another train, as it lies on this train's way."""

    train: Train
    side: int  # +1 if it is at greater distances.
    gap_m: float
    sense: int  # +1 if its own way runs the same way.


def nearest_on_way(train: Train, others: Iterable[Train], within_m: float) -> list[Neighbour]:
    """The nearest train on each side. Only their ends are looked for, since nothing else can be met first."""
    way, low_m, high_m = train.way, train.low_m, train.high_m
    indices = {way.steps[index].node: index for index in way.indices_between(low_m - within_m, high_m + within_m)}
    nearest: dict[int, Neighbour] = {}
    for other in others:
        for end_m in (other.low_m, other.high_m) if other is not train else ():
            theirs = other.way.index_at(end_m)
            if (ours := indices.get(other.way.steps[theirs].node)) is None:
                continue
            at_m = way.distance_of(ours, other.way.place_on(theirs, end_m).distance_m)
            side = 1 if at_m > (low_m + high_m) / 2 else -1
            gap_m = at_m - high_m if side > 0 else low_m - at_m
            if gap_m < (nearest[side].gap_m if side in nearest else within_m):
                sense = 1 if way.steps[ours] == other.way.steps[theirs] else -1
                nearest[side] = Neighbour(other, side, gap_m, sense)
    return list(nearest.values())


def closing_speed(train: Train, neighbour: Neighbour) -> float:
    ours = train.state.bodies["speed_mps"][0 if neighbour.side > 0 else -1]
    theirs = neighbour.train.state.bodies["speed_mps"][-1 if neighbour.side == neighbour.sense else 0]
    return float(neighbour.side * (ours - neighbour.sense * theirs))


def couple(train: Train, neighbour: Neighbour, problems: Problems) -> None:
    """The other train's vehicles join this one, each at the speed that it had, so momentum is kept."""
    other, sense = neighbour.train, neighbour.sense
    theirs = [replace(vehicle, flipped=vehicle.flipped != (sense < 0)) for vehicle in other.spec.vehicles]
    bodies = other.state.bodies[::sense].copy()
    bodies["speed_mps"] *= sense
    bodies["position_m"] *= sense
    bodies["pipe_flow"] = 0.0
    if sense < 0:
        turn_hoses_round(bodies)
    bodies["front_cock_shut"][0] = bodies["rear_cock_shut"][-1] = True
    parts = [
        (list(train.spec.vehicles), train.state.bodies, train.state.engines),
        (theirs[::sense], bodies, other.state.engines[::sense]),
    ][:: -neighbour.side]
    (ahead, ahead_bodies, ahead_engines), (behind, behind_bodies, behind_engines) = parts
    lead = train.spec.lead + (len(theirs) if neighbour.side > 0 else 0)
    spec = train_spec(ahead + behind, problems, lead, train.spec.rear_cab)
    joint_m = ahead_bodies["position_m"][-1] - behind_bodies["position_m"][0] - spec.bodies["spacing_m"][len(ahead) - 1]
    bodies["position_m"] -= neighbour.side * joint_m
    joined = np.concatenate([ahead_bodies, behind_bodies], dtype=BODY)
    join_hoses(joined, len(ahead) - 1)
    match_brakes(spec, joined)
    train.become(
        spec, TrainState(train.state.whole, joined, np.concatenate([ahead_engines, behind_engines], dtype=ENGINE))
    )
    train.now.speed_mps = (joined["speed_mps"] * spec.bodies["mass_kg"]).sum() / spec.bodies["mass_kg"].sum()


def part(train: Train, problems: Problems) -> list[Train]:
    """Splits a train at its broken couplers. It keeps the piece with the cab; the others are returned."""
    spec, state = train.spec, train.state.copy()
    cuts = [0, *(np.flatnonzero(state.bodies["parted"]) + 1).tolist(), len(state.bodies)]
    state.whole["parted"] = state.bodies["parted"] = False
    pieces = []
    for first, end in pairwise(cuts):
        bodies = state.bodies[first:end].copy()
        vent_loose_hoses(bodies)
        owners = spec.engines["vehicle"]
        piece = TrainState(state.whole.copy(), bodies, state.engines[(owners >= first) & (owners < end)])
        if first <= spec.lead < end:
            piece.whole["controls"]["hoses"] = not (bodies["front_hose_open"][0] or bodies["rear_hose_open"][-1])
            train.become(train_spec(spec.vehicles[first:end], problems, spec.lead - first, spec.rear_cab), piece)
        else:
            piece.whole["autopilot"] = piece.whole["controls"]["throttle"] = 0
            piece.whole[["limit_row", "distance_m", "electric_j", "diesel_m3", "coal_kg", "water_kg"]] = 0
            name = f"{train.name} (from vehicle {first + 1})"
            pieces.append(
                Train(name, "static", train.rules, train_spec(spec.vehicles[first:end], problems), piece, train.way)
            )
    return pieces


def overlaps(way: Way, low_m: float, high_m: float, others: Iterable[Train]) -> Train | None:
    """A train that already stands on any of that stretch."""
    wanted = stretches(way, low_m, high_m)
    for other in others:
        for node, (start_m, end_m) in stretches(other.way, other.low_m, other.high_m).items():
            if node in wanted and min(end_m, wanted[node][1]) - max(start_m, wanted[node][0]) > 0.5:
                return other
    return None


def stretches(way: Way, low_m: float, high_m: float) -> dict[int, list[float]]:
    return {
        way.steps[index].node: sorted(
            way.place_on(index, min(max(end_m, way.bounds_m[index]), way.bounds_m[index + 1])).distance_m
            for end_m in (low_m, high_m)
        )
        for index in way.indices_between(low_m, high_m)
    }

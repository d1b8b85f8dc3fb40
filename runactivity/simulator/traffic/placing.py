"""Puts trains on the track at the start of a run."""

from dataclasses import dataclass

import numpy as np

from runactivity.content.rolling_stock import RollingStock
from runactivity.content.scenario import Working
from runactivity.formats.activity import StaticConsist
from runactivity.formats.coordinates import world_positions
from runactivity.formats.problems import Problems, UnusableFile
from runactivity.jit import Ints, Records
from runactivity.simulator.cab import brake_position, set_control
from runactivity.simulator.physics.train_spec import TrainSpec, train_spec
from runactivity.simulator.physics.train_state import Supplies, apply_brakes, ready_state
from runactivity.simulator.track.graph import Step, TrackGraph
from runactivity.simulator.track.lineside import Lineside
from runactivity.simulator.track.paths import SNAP_M, fit_path
from runactivity.simulator.track.way import Way
from runactivity.simulator.traffic.calls import plan_calls
from runactivity.simulator.traffic.contacts import overlaps
from runactivity.simulator.traffic.course import plan_stages
from runactivity.simulator.traffic.journey import Journey
from runactivity.simulator.train import Train, TrainKind

PARKED_BRAKE_SHARE = 0.6


@dataclass(frozen=True)
class Railway:
    """All that was read from files, and never changes."""

    graph: TrackGraph
    lineside: Lineside
    stock: RollingStock
    rules: Records
    speed_limit_mps: float
    problems: Problems


def place_working(
    railway: Railway, working: Working, switches: Ints, clock_s: float, passengers: dict[int, int], supplies: Supplies
) -> Journey:
    """The train's rear stands at the first point of its path."""
    vehicles = railway.stock.vehicles_of(working.consist)
    if not any(vehicle.type.file.engine for vehicle in vehicles):
        raise UnusableFile(working.consist.where, "the consist has no engine to drive")
    spec = train_spec(vehicles, railway.problems)
    top_speed_mps = min(railway.speed_limit_mps, working.consist.top_speed_mps or spec.cab.max_speed_mps or np.inf)
    path = fit_path(railway.graph, working.path)
    stages = plan_stages(railway.graph, railway.lineside, path, spec, top_speed_mps, switches)
    way = stages[0].way
    front_m = min(spec.length_m, way.bounds_m[-1])
    if front_m - spec.length_m < way.bounds_m[0] - 0.01:
        raise UnusableFile(working.path.where, f"the track here is too short for a train of {spec.length_m:.0f} m")
    train = _new_train(railway, working.name, "player", spec, way, front_m, supplies)
    train.state.bodies["speed_mps"] = train.now.speed_mps = working.starting_speed_mps
    calls = plan_calls(working.stops, stages, railway.lineside, spec, passengers, clock_s, railway.problems)
    journey = Journey(train, stages, calls)
    journey.begin_stage(switches)
    return journey


def place_static(railway: Railway, static: StaticConsist, switches: Ints, others: list[Train]) -> Train:
    """The file's point is the middle of the first vehicle, and the others follow in its Direction."""
    tile_x, tile_z, x, z = static.place
    places = railway.graph.places_near(world_positions(np.array([tile_x, tile_z, x, 0, z])), 2 * SNAP_M, False)
    vehicles = railway.stock.vehicles_of(static.consist)
    if not places or not vehicles:
        raise UnusableFile(static.where, "it is not on the track" if vehicles else "it has no vehicles")
    (node, at_m), spec = places[0], train_spec(vehicles, railway.problems)
    step = Step(node, static.direction == 0)
    way = Way.through(railway.graph, [step], -(at_m if step.forward else railway.graph.length_m[node] - at_m), switches)
    if way.bounds_m[-1] - way.bounds_m[0] < spec.length_m:
        raise UnusableFile(static.where, "its track is too short for it")
    front_m = float(np.clip(spec.offsets_m[0], way.bounds_m[0] + spec.length_m, way.bounds_m[-1]))
    if other := overlaps(way, front_m - spec.length_m, front_m, others):
        raise UnusableFile(static.where, f"{other.name} already stands there")
    train = _new_train(railway, static_name(static), "static", spec, way, front_m, Supplies())
    park(train)
    train.now.asleep = True
    return train


def static_name(static: StaticConsist) -> str:
    return f"STATIC-{static.id}"


def park(train: Train) -> None:
    apply_brakes(train.spec, train.state, PARKED_BRAKE_SHARE)
    set_control(train, "train_brake", brake_position(train, PARKED_BRAKE_SHARE))


def _new_train(
    railway: Railway, name: str, kind: TrainKind, spec: TrainSpec, way: Way, front_m: float, supplies: Supplies
) -> Train:
    state = ready_state(spec, front_m, bool(railway.rules["electrified"][0]), supplies)
    train = Train(name, kind, railway.rules, spec, state, way)
    set_control(train, "train_brake", brake_position(train, 0.0))
    set_control(train, "engine_brake", 0.0)
    return train

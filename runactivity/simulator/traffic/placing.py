"""Makes trains, standing where their files say."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from runactivity.content.scenario import Working
from runactivity.formats.activity import StaticConsist
from runactivity.formats.path import PathFile
from runactivity.formats.problems import UnusableFile
from runactivity.jit import Ints
from runactivity.simulator.cab import brake_position, set_control
from runactivity.simulator.physics.train_spec import TrainSpec, train_spec
from runactivity.simulator.physics.train_state import Supplies, apply_brakes, charge_brakes, ready_state
from runactivity.simulator.railway import Railway
from runactivity.simulator.track.graph import Place, Step
from runactivity.simulator.track.paths import SNAP_M, TrackPath, fit_path
from runactivity.simulator.track.way import Way
from runactivity.simulator.traffic.calls import plan_calls
from runactivity.simulator.traffic.course import plan_course
from runactivity.simulator.traffic.journey import Journey, Orders
from runactivity.simulator.train import Train, TrainKind

PARKED_BRAKE_SHARE = 0.6
FULL = Supplies()


def working_train(
    railway: Railway, working: Working, kind: TrainKind, passengers: dict[int, int], supplies: Supplies = FULL
) -> Train:
    """Its rear stands at the first point of its path."""
    vehicles = railway.stock.vehicles_of(working.consist, 0 if kind == "player" else None)
    if not any(vehicle.type.file.engine for vehicle in vehicles):
        raise UnusableFile(working.consist.where, "the consist has no engine to drive")
    spec = train_spec(vehicles, railway.problems)
    journey = plan_journey(railway, working, spec, passengers, by_computer=kind != "player")
    way = journey.stage.way
    front_m = min(spec.length_m, way.bounds_m[-1])
    if front_m - spec.length_m < way.bounds_m[0] - 0.01:
        raise UnusableFile(working.path.where, f"the track here is too short for a train of {spec.length_m:.0f} m")
    train = new_train(railway, working.name, kind, spec, way, front_m, supplies)
    train.state.bodies["speed_mps"] = train.now.speed_mps = working.starting_speed_mps
    train.journey = journey
    return train


def plan_journey(
    railway: Railway, working: Working, spec: TrainSpec, passengers: dict[int, int], by_computer: bool
) -> Journey:
    course = plan_course(railway, fitted(railway, working.path), spec.length_m)
    calls = plan_calls(railway, working.stops, course, spec, passengers, working.start_s)
    top_mps = working.consist.top_speed_mps or spec.cab.max_speed_mps or np.inf
    if by_computer and (booked_mps := working.consist.max_velocity[0]) > 0:
        shares = [working.efficiencies.get(call.platform_item) or working.efficiency for call in calls]
        calls = [
            replace(call, top_mps=booked_mps * (share or np.inf)) for call, share in zip(calls, shares, strict=True)
        ]
        return Journey.begun(course, calls, Orders(top_mps, last_top_mps=booked_mps * (working.efficiency or np.inf)))
    return Journey.begun(course, calls, Orders(top_mps))


@lru_cache(maxsize=1024)
def fitted(railway: Railway, path: PathFile) -> TrackPath:
    return fit_path(railway.graph, path)


def static_train(railway: Railway, static: StaticConsist, switches: Ints) -> Train:
    """The file's point is the middle of the first vehicle, and the others follow in its Direction."""
    places = railway.graph.places_at(static.place, 2 * SNAP_M)
    vehicles = railway.stock.vehicles_of(static.consist, static.id)
    if not places or not vehicles:
        raise UnusableFile(static.where, "it is not on the track" if vehicles else "it has no vehicles")
    spec = train_spec(vehicles, railway.problems)
    train = standing_train(
        railway, static_name(static), spec, places[0], static.direction == 0, spec.offsets_m[0], switches
    )
    if train is None:
        raise UnusableFile(static.where, "its track is too short for it")
    return train


def standing_train(
    railway: Railway, name: str, spec: TrainSpec, place: Place, forward: bool, front_m: float, switches: Ints
) -> Train | None:
    """Parked, with its first vehicle's front that far beyond the place. None if the track is too short."""
    step = Step(place.node, forward)
    way = Way.through(railway.graph, [step], -railway.graph.into_m(step, place.distance_m), switches)
    if way.bounds_m[-1] - way.bounds_m[0] < spec.length_m:
        return None
    front_m = float(np.clip(front_m, way.bounds_m[0] + spec.length_m, way.bounds_m[-1]))
    train = new_train(railway, name, "static", spec, way, front_m, FULL)
    park(train)
    train.now.asleep = True
    return train


def static_name(static: StaticConsist) -> str:
    return f"STATIC-{static.id}"


def park(train: Train) -> None:
    apply_brakes(train.spec, train.state, PARKED_BRAKE_SHARE)
    set_control(train, "train_brake", brake_position(train, PARKED_BRAKE_SHARE))


def release(train: Train) -> None:
    charge_brakes(train.spec, train.state)
    set_control(train, "train_brake", brake_position(train, 0.0))


def new_train(
    railway: Railway, name: str, kind: TrainKind, spec: TrainSpec, way: Way, front_m: float, supplies: Supplies
) -> Train:
    state = ready_state(spec, front_m, bool(railway.rules["electrified"][0]), supplies)
    train = Train(name, kind, railway.rules, spec, state, way)
    set_control(train, "train_brake", brake_position(train, 0.0))
    set_control(train, "engine_brake", 0.0)
    return train
